-- When the workspace's oldest unerased upload was made.
CREATE OR REPLACE FUNCTION oldest_document(p_workspace_id text) RETURNS timestamptz
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT created_at FROM documents
    WHERE workspace_id = p_workspace_id AND blob_id IS NOT NULL
    ORDER BY created_at, id LIMIT 1);
END $$;

CALL pin_plans('oldest_document');
