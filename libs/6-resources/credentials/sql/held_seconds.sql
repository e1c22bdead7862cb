-- How many more seconds a credential's signatures wait because of its provider's failures.
-- Null means that they wait until the credential is renewed.
CREATE OR REPLACE FUNCTION held_seconds(p_credential_id text) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_credential record;
BEGIN
  SELECT pin_state, revoked_at, setbacks, held_until INTO v_credential FROM credentials
  WHERE id = p_credential_id;
  RETURN CASE
    WHEN v_credential.pin_state = 'wrong' OR v_credential.revoked_at IS NOT NULL THEN NULL
    WHEN v_credential.setbacks > 0
      THEN greatest(0, ceil(extract(epoch FROM v_credential.held_until - queue_now())))
    ELSE 0
  END;
END $$;
