-- Counts a workspace's uploads that a retention with this cutoff would erase, up to a limit.
CREATE OR REPLACE FUNCTION count_old_documents(p_workspace_id text, p_since timestamptz, p_limit integer)
RETURNS integer
LANGUAGE plpgsql STRICT AS $$
BEGIN
  RETURN (SELECT count(*) FROM (
    SELECT FROM documents
    WHERE workspace_id = p_workspace_id AND created_at < p_since AND blob_id IS NOT NULL
    ORDER BY created_at LIMIT p_limit
  ) old_rows);
END $$;

CALL pin_plans('count_old_documents');
