-- Counts a workspace's requests that a retention with this cutoff would erase, up to a limit.
CREATE OR REPLACE FUNCTION count_old_signing_requests(p_workspace_id text, p_since timestamptz, p_limit integer)
RETURNS integer
LANGUAGE plpgsql STRICT AS $$
BEGIN
  RETURN (SELECT count(*) FROM (
    SELECT FROM signing_requests
    WHERE workspace_id = p_workspace_id AND ended_at < p_since AND erased_at IS NULL
    ORDER BY ended_at LIMIT p_limit
  ) old_rows);
END $$;

CALL pin_plans('count_old_signing_requests');
