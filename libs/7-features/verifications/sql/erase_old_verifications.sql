-- Erases a workspace's oldest reports that are past its retention, and returns how many.
CREATE OR REPLACE FUNCTION erase_old_verifications(p_workspace_id text, p_limit integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_since timestamptz := retained_since(p_workspace_id);
  v_count integer;
BEGIN
  UPDATE verifications SET encrypted_report = NULL, document_name = NULL WHERE id = ANY (ARRAY(
    SELECT id FROM verifications
    WHERE workspace_id = p_workspace_id AND created_at < v_since AND encrypted_report IS NOT NULL
    ORDER BY created_at, id LIMIT p_limit FOR NO KEY UPDATE SKIP LOCKED
  ));
  GET DIAGNOSTICS v_count = ROW_COUNT;
  RETURN v_count;
END $$;

CALL pin_plans('erase_old_verifications');
