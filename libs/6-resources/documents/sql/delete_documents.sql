-- Deletes up to p_limit of a deleted workspace's uploads, and releases their content. Returns how
-- many, or null once none is left. Blobs are released in id order, which prevents deadlocks.
CREATE OR REPLACE FUNCTION delete_documents(p_workspace_id text, p_limit integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_blob_ids text[];
BEGIN
  PERFORM FROM documents WHERE workspace_id = p_workspace_id ORDER BY created_at LIMIT 1;
  IF NOT FOUND THEN RETURN NULL; END IF;
  WITH deleted AS (
    DELETE FROM documents WHERE id = ANY (ARRAY(
      SELECT id FROM documents WHERE workspace_id = p_workspace_id
      ORDER BY created_at LIMIT p_limit FOR UPDATE SKIP LOCKED
    )) RETURNING blob_id
  )
  SELECT array_agg(blob_id ORDER BY blob_id) INTO v_blob_ids FROM deleted;
  PERFORM release_blob(id) FROM unnest(v_blob_ids) id;
  RETURN coalesce(cardinality(v_blob_ids), 0);
END $$;

CALL pin_plans('delete_documents');
