-- When the workspace's oldest unerased report was made.
CREATE OR REPLACE FUNCTION oldest_verification(p_workspace_id text) RETURNS timestamptz
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT created_at FROM verifications
    WHERE workspace_id = p_workspace_id AND encrypted_report IS NOT NULL
    ORDER BY created_at, id LIMIT 1);
END $$;

CALL pin_plans('oldest_verification');
