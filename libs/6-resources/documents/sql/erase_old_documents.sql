-- Erases a workspace's oldest uploads that are past its retention, and returns how many. Blobs are
-- released in id order, as admit locks them, so the two cannot deadlock.
CREATE OR REPLACE FUNCTION erase_old_documents(p_workspace_id text, p_limit integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_since timestamptz := retained_since(p_workspace_id);
  v_ids text[];
BEGIN
  SELECT array_agg(id ORDER BY blob_id) INTO v_ids FROM (
    SELECT id, blob_id FROM documents
    WHERE workspace_id = p_workspace_id AND created_at < v_since AND blob_id IS NOT NULL
    ORDER BY created_at, id LIMIT p_limit FOR NO KEY UPDATE SKIP LOCKED
  ) old_rows;
  PERFORM erase_document(id) FROM unnest(v_ids) id;
  RETURN coalesce(cardinality(v_ids), 0);
END $$;

CALL pin_plans('erase_old_documents');
