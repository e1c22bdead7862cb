-- The workspace's retention cutoff: anything older is past the retention period now in force.
CREATE OR REPLACE FUNCTION retained_since(p_workspace_id text) RETURNS timestamptz
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
BEGIN
  RETURN v_now - interval '24 hours' * (
    SELECT CASE WHEN retention_effective_at > v_now THEN previous_retention_days
      ELSE retention_days END
    FROM workspaces WHERE id = p_workspace_id
  );
END $$;
