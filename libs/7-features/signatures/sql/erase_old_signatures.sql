-- Erases a workspace's oldest signatures that are past its retention, and returns how many. Blobs
-- are released in id order, as admit locks them, so the two cannot deadlock.
CREATE OR REPLACE FUNCTION erase_old_signatures(p_workspace_id text, p_limit integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_since timestamptz := retained_since(p_workspace_id);
  v_ids text[];
BEGIN
  SELECT array_agg(id ORDER BY document_blob_id) INTO v_ids FROM (
    SELECT id, document_blob_id FROM signatures
    WHERE workspace_id = p_workspace_id AND completed_at < v_since AND erased_at IS NULL
    ORDER BY completed_at LIMIT p_limit FOR NO KEY UPDATE SKIP LOCKED
  ) old_rows;
  PERFORM erase_signature(id) FROM unnest(v_ids) id;
  RETURN coalesce(cardinality(v_ids), 0);
END $$;

CALL pin_plans('erase_old_signatures');
