-- Lets a slot's holder return it. The holder must have proof that no signing call was acted on.
CREATE OR REPLACE FUNCTION give_back(p_signer text, p_token text, p_error jsonb) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  v_slot slots;
BEGIN
  PERFORM lock_signer(p_signer);
  SELECT * INTO v_slot FROM slots WHERE signer = p_signer AND token = p_token FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN NULL; END IF;
  RETURN vacate(v_slot, p_error);
END $$;

CALL pin_plans('give_back');
