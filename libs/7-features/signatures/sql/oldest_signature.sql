-- The earliest time at which one of the workspace's unerased signatures ended.
CREATE OR REPLACE FUNCTION oldest_signature(p_workspace_id text) RETURNS timestamptz
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT completed_at FROM signatures
    WHERE workspace_id = p_workspace_id AND completed_at IS NOT NULL AND erased_at IS NULL
    ORDER BY completed_at LIMIT 1);
END $$;

CALL pin_plans('oldest_signature');
