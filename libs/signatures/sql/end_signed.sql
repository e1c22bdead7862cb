-- Ends a signed signature. With a token, only if that still holds the lease.
CREATE OR REPLACE FUNCTION end_signed(p_id text, p_token text, p_outcome jsonb, p_ciphertexts bytea[])
RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM signed_values WHERE signature_id = p_id AND (p_token IS NULL OR token = p_token);
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM end_signatures(jsonb_build_object(p_id, p_outcome), p_ciphertexts);
  RETURN true;
END $$;

CALL pin_plans('end_signed');
