-- The time from which a lane's backlog age counts, for requests with these credentials (a JSON
-- list). Null if nothing counts.
-- These credentials' signatures count from their acceptance. Another credential's do not count
-- while it is on hold, and afterwards count from the end of the hold.
-- It reads only each credential's oldest entry, so the backlog's length does not affect its cost.
CREATE OR REPLACE FUNCTION aging_since(p_lane lanes, p_credential_ids jsonb) RETURNS timestamptz
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_id text := '';
  v_accepted_at timestamptz;
  v_since timestamptz;
BEGIN
  LOOP
    SELECT credential_id, accepted_at INTO v_id, v_accepted_at FROM backlog
    WHERE lane_id = p_lane.id AND credential_id > v_id AND expires_at > v_now
    ORDER BY credential_id, position LIMIT 1;
    EXIT WHEN NOT FOUND;
    IF p_credential_ids ? v_id THEN
      v_since := least(v_since, v_accepted_at);
    ELSIF NOT is_any_held(ARRAY[v_id]) THEN
      v_since := least(v_since,
        greatest(v_accepted_at, (SELECT held_until FROM credentials WHERE id = v_id)));
    END IF;
  END LOOP;
  RETURN v_since;
END $$;

CALL pin_plans('aging_since');
