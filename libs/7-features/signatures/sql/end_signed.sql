-- Ends a signed signature. With a token, only if that still holds the lease.
CREATE OR REPLACE FUNCTION end_signed(p_id text, p_token text, p_outcome jsonb, p_ciphertexts bytea[])
RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_value record;
BEGIN
  SELECT organization_id, priority INTO v_value FROM signed_values WHERE signature_id = p_id FOR UPDATE;
  IF NOT FOUND THEN RETURN false; END IF;
  IF p_token IS NULL THEN
    PERFORM cancel_work('level', p_id);
  ELSIF NOT release_work('level', p_id, p_token, NULL) THEN
    RETURN false;
  END IF;
  DELETE FROM signed_values WHERE signature_id = p_id;
  PERFORM count_signed_values(v_value.organization_id, v_value.priority, -1);
  PERFORM end_signatures(jsonb_build_object(p_id, p_outcome), p_ciphertexts);
  RETURN true;
END $$;

CALL pin_plans('end_signed');
