-- A lane whose documents queue for a thread is narrowed to a quarter of its signer's slots. This
-- narrows the holder's lane, and puts its signature back in its place if the lane holds too many.
-- True if the holder has its slot no more.
CREATE OR REPLACE FUNCTION make_way(p_signer text, p_token text) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_slot slots;
  v_lane lanes;
BEGIN
  PERFORM commit_without_waiting();
  PERFORM lock_signer(p_signer);
  SELECT * INTO v_slot FROM slots WHERE signer = p_signer AND token = p_token FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN true; END IF;
  UPDATE lanes SET narrowed_until = queue_now() + interval '5 seconds'
  WHERE id = (SELECT lane_id FROM signatures WHERE id = v_slot.signature_id)
  RETURNING * INTO v_lane;
  -- A signature with a one-time code has no lane to go back to. It keeps out further ones instead.
  IF NOT FOUND THEN
    UPDATE slots SET stalled = true WHERE signer = p_signer AND number = v_slot.number;
    RETURN false;
  END IF;
  IF narrow_room(v_lane) >= 0 THEN RETURN false; END IF;
  PERFORM vacate(v_slot, NULL);
  RETURN true;
END $$;

CALL pin_plans('make_way');
