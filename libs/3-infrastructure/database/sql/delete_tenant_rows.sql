-- Deletes up to p_limit of a tenant's rows from a table. Returns how many, or null once the tenant
-- has none left. Zero means that another transaction has locked those that remain.
CREATE OR REPLACE FUNCTION delete_tenant_rows(p_id text, p_limit integer, p_table text, p_column text)
RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_count integer;
BEGIN
  EXECUTE format(
    'WITH deleted AS (
       DELETE FROM %1$I WHERE ctid = ANY (ARRAY(
         SELECT ctid FROM %1$I WHERE %2$I = $1 LIMIT $2 FOR UPDATE SKIP LOCKED
       )) RETURNING 1
     )
     SELECT count(*) FROM deleted HAVING EXISTS (SELECT FROM %1$I WHERE %2$I = $1)',
    p_table, p_column)
  INTO v_count USING p_id, p_limit;
  RETURN v_count;
END $$;

CALL pin_plans('delete_tenant_rows');
