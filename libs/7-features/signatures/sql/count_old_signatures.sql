-- Counts a workspace's signatures that a retention with this cutoff would erase, up to a limit.
CREATE OR REPLACE FUNCTION count_old_signatures(p_workspace_id text, p_since timestamptz, p_limit integer)
RETURNS integer
LANGUAGE plpgsql STRICT AS $$
BEGIN
  RETURN (SELECT count(*) FROM (
    SELECT FROM signatures
    WHERE workspace_id = p_workspace_id AND completed_at < p_since AND erased_at IS NULL
    ORDER BY completed_at LIMIT p_limit
  ) old_rows);
END $$;

CALL pin_plans('count_old_signatures');
