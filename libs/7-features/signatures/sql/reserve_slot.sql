-- Reserves a slot for a request with a one-time code. Returns 'reserved', 'busy', 'down' or 'wait'.
-- After 'wait' the caller asks again, and meanwhile grants leave the next free slot for it.
CREATE OR REPLACE FUNCTION reserve_slot(
  p_signer text, p_organization_id text, p_token text, p_wait_seconds integer,
  p_keep_wait_seconds integer, p_reservation_seconds integer, p_silence_seconds integer,
  p_costly_share float8
) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  v_signer signers := lock_signer(p_signer);
  v_now timestamptz := queue_now();
  v_until timestamptz;
  v_answer text;
BEGIN
  PERFORM commit_without_waiting();
  SELECT expires_at INTO v_until FROM slot_requests WHERE token = p_token;
  v_answer := CASE
    WHEN v_signer.probe_at IS NOT NULL THEN 'down'
    WHEN NOT is_starting(v_signer, p_silence_seconds) OR v_until <= v_now
      OR has_own_queue(v_signer, p_organization_id, p_costly_share) THEN 'busy'
    WHEN free_slots(v_signer, coalesce(v_until, 'infinity')) > 0 THEN 'reserved'
    ELSE 'wait'
  END;

  IF v_answer <> 'wait' THEN
    DELETE FROM slot_requests
    WHERE token = p_token OR expires_at < v_now - make_interval(secs => p_keep_wait_seconds);
  ELSIF v_until IS NULL THEN
    INSERT INTO slot_requests
    VALUES (p_token, p_signer, v_now + make_interval(secs => p_wait_seconds));
  END IF;
  IF v_answer = 'reserved' THEN
    PERFORM occupy_slots(p_signer, 'reserved', 'interactive', '{NULL}', p_token,
      v_now + make_interval(secs => p_reservation_seconds));
  END IF;
  RETURN v_answer;
END $$;

CALL pin_plans('reserve_slot');
