-- A workspace's oldest signatures that wait for a slot.
CREATE OR REPLACE FUNCTION waiting_in_workspace(p_workspace_id text, p_limit integer)
RETURNS TABLE (id text, signer text)
LANGUAGE plpgsql AS $$
BEGIN
  RETURN QUERY
  SELECT s.id, s.signer FROM signatures s
  WHERE s.workspace_id = p_workspace_id AND s.status = 'WAIT_SIGN' AND s.position = (
    -- The ORDER BY forces the primary key, whatever the statistics say.
    SELECT b.position FROM backlog b WHERE b.lane_id = s.lane_id AND b.position >= s.position
    ORDER BY b.position LIMIT 1)
  ORDER BY s.created_at LIMIT p_limit;
END $$;

CALL pin_plans('waiting_in_workspace');
