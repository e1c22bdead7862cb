CREATE OR REPLACE FUNCTION release_slots(p_signer text, p_numbers integer[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE slots
  SET state = 'free', signature_id = NULL, priority = NULL, token = NULL, deadline = NULL,
      costly_for = NULL
  WHERE signer = p_signer AND number = ANY (p_numbers);
END $$;
