-- Called when the slot holder's document has to wait for a thread. It narrows the lane: for a
-- while, the lane may hold only p_narrow_share of its signer's slots. If the lane holds more, the
-- signature returns to its position in the backlog. Returns true if the holder has lost its slot.
CREATE OR REPLACE FUNCTION make_way(
  p_signer text, p_token text, p_narrow_share float8, p_narrow_seconds integer
) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_slot slots;
  v_lane lanes;
BEGIN
  PERFORM commit_without_waiting();
  PERFORM lock_signer(p_signer);
  SELECT * INTO v_slot FROM slots WHERE signer = p_signer AND token = p_token FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN true; END IF;
  UPDATE lanes SET narrowed_until = queue_now() + make_interval(secs => p_narrow_seconds)
  WHERE id = (SELECT lane_id FROM signatures WHERE id = v_slot.signature_id)
  RETURNING * INTO v_lane;
  -- A signature with a one-time code has no lane to return to. Its slot is marked instead, which
  -- keeps out more such requests: see has_own_queue.
  IF NOT FOUND THEN
    UPDATE slots SET stalled = true WHERE signer = p_signer AND number = v_slot.number;
    RETURN false;
  END IF;
  IF narrow_room(v_lane, p_narrow_share) >= 0 THEN RETURN false; END IF;
  PERFORM vacate(v_slot, NULL);
  RETURN true;
END $$;

CALL pin_plans('make_way');
