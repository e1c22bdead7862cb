-- What is older than this is past the workspace's retention.
CREATE OR REPLACE FUNCTION retained_since(p_workspace_id text) RETURNS timestamptz
LANGUAGE plpgsql AS $$
BEGIN
  RETURN queue_now()
    - (SELECT retention_days FROM workspaces WHERE id = p_workspace_id) * interval '24 hours';
END $$;
