-- Occupies one free slot for each signature id. For a reservation, the id is null.
CREATE OR REPLACE FUNCTION occupy_slots(
  p_signer text, p_state slot_state, p_priority priority, p_signature_ids text[], p_token text,
  p_deadline timestamptz
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_numbers integer[] := ARRAY(
    SELECT number FROM slots WHERE signer = p_signer AND state = 'free'
    ORDER BY number LIMIT cardinality(p_signature_ids));
BEGIN
  UPDATE slots
  SET state = p_state, priority = p_priority, token = p_token, deadline = p_deadline,
      signature_id = p_signature_ids[array_position(v_numbers, number)]
  WHERE signer = p_signer AND number = ANY (v_numbers);
END $$;
