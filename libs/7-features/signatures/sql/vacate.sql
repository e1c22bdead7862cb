-- Frees a slot and returns its signature to its position in the backlog. A signature with a
-- one-time code has no position and cannot wait, so it ends with p_error. Only then is its id
-- returned.
CREATE OR REPLACE FUNCTION vacate(p_slot slots, p_error jsonb) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  v_signature signatures;
BEGIN
  PERFORM release_slots(p_slot.signer, ARRAY[p_slot.number]);
  IF p_slot.state = 'reserved' THEN RETURN NULL; END IF;

  SELECT * INTO STRICT v_signature FROM signatures WHERE id = p_slot.signature_id;
  IF v_signature.lane_id IS NULL THEN
    PERFORM fail_signatures(ARRAY[v_signature.id], p_error);
    RETURN v_signature.id;
  END IF;
  INSERT INTO backlog
    (lane_id, position, signature_id, credential_id, accepted_at, expires_at, costly)
  VALUES (v_signature.lane_id, v_signature.position, v_signature.id, v_signature.credential_id,
    v_signature.created_at, v_signature.expires_at, p_slot.costly_for IS NOT NULL);
  UPDATE lanes
  SET waiting = waiting + 1, backlogged = true, head = least(head, v_signature.position)
  WHERE id = v_signature.lane_id;
  RETURN NULL;
END $$;
