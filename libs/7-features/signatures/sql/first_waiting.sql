-- The first signature in a lane, from a position on, that has not expired.
CREATE OR REPLACE FUNCTION first_waiting(p_lane_id integer, p_from bigint) RETURNS backlog
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_entry backlog;
BEGIN
  SELECT * INTO v_entry FROM backlog
  WHERE lane_id = p_lane_id AND position >= p_from AND expires_at > v_now
  ORDER BY position LIMIT 1;
  RETURN v_entry;
END $$;
