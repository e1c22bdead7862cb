-- For a request with a one-time code: 'reserved', 'busy', 'down', or 'wait' and ask again. While
-- it waits, grants leave it the next slot that is freed.
CREATE OR REPLACE FUNCTION reserve_slot(p_signer text, p_organization_id text, p_token text) RETURNS text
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
    WHEN NOT is_starting(v_signer) OR v_until <= v_now
      OR has_own_queue(v_signer, p_organization_id) THEN 'busy'
    WHEN free_slots(v_signer, coalesce(v_until, 'infinity')) > 0 THEN 'reserved'
    ELSE 'wait'
  END;

  IF v_answer <> 'wait' THEN
    DELETE FROM slot_requests WHERE token = p_token OR expires_at < v_now - interval '1 minute';
  ELSIF v_until IS NULL THEN
    INSERT INTO slot_requests VALUES (p_token, p_signer, v_now + interval '2 seconds');
  END IF;
  IF v_answer = 'reserved' THEN
    PERFORM occupy_slots(p_signer, 'reserved', 'interactive', '{NULL}', p_token,
      v_now + interval '10 seconds');
  END IF;
  RETURN v_answer;
END $$;

CALL pin_plans('reserve_slot');
