-- Counts a failed attempt at a signed value, which is due again in p_seconds. Nothing changes if
-- the token has lost its lease.
CREATE OR REPLACE FUNCTION postpone_signed(p_id text, p_token text, p_fault text, p_seconds float)
RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM commit_without_waiting();
  -- The value is locked before its lease, as in end_signed.
  PERFORM FROM signed_values WHERE signature_id = p_id FOR NO KEY UPDATE;
  IF release_work('level', p_id, p_token, queue_now() + make_interval(secs => p_seconds)) THEN
    UPDATE signed_values SET failures = failures + 1, last_fault = p_fault WHERE signature_id = p_id;
  END IF;
END $$;

CALL pin_plans('postpone_signed');
