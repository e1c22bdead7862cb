-- Recovers every slot that is past its deadline. Returns the signatures that it ended, and those
-- whose job must be added again. A lease is taken back only if it had expired by p_reap_until.
-- If no worker is left to take a granted slot, its signature returns to the backlog, where it can
-- expire or be cancelled.
CREATE OR REPLACE FUNCTION recover_slots(
  p_signer text, p_reap_until timestamptz, p_errors jsonb, p_grant_seconds integer,
  p_silence_seconds integer, p_max_lapses integer
) RETURNS TABLE (id text, lane priority, ended boolean)
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_has_worker boolean;
  v_slot slots;
  v_lapses integer;
  v_lost jsonb := '{}';
BEGIN
  PERFORM FROM slots WHERE signer = p_signer AND deadline <= v_now;
  IF NOT FOUND THEN RETURN; END IF;
  v_has_worker := has_worker(lock_signer(p_signer), p_silence_seconds);

  FOR v_slot IN
    SELECT * FROM slots WHERE signer = p_signer AND deadline <= v_now
      AND (deadline <= p_reap_until OR state IN ('reserved', 'granted'))
    FOR NO KEY UPDATE SKIP LOCKED
  LOOP
    id := v_slot.signature_id;
    lane := v_slot.priority;
    ended := true;
    v_lapses := 0;
    IF v_slot.state = 'claimed' THEN
      UPDATE signatures s SET lapses = lapses + 1 WHERE s.id = v_slot.signature_id
      RETURNING lapses INTO v_lapses;
    END IF;

    IF v_slot.state = 'sent' OR v_lapses >= p_max_lapses THEN
      PERFORM release_slots(p_signer, ARRAY[v_slot.number]);
      v_lost := v_lost || jsonb_build_object(id, jsonb_build_object('error',
        p_errors -> CASE v_slot.state WHEN 'sent' THEN 'outcomeUnknown' ELSE 'workerLost' END));
      RETURN NEXT;
    ELSIF v_slot.state = 'granted' AND v_has_worker
      AND (SELECT expires_at > v_now FROM signatures s WHERE s.id = v_slot.signature_id)
    THEN
      UPDATE slots SET deadline = v_now + make_interval(secs => p_grant_seconds)
      WHERE signer = p_signer AND number = v_slot.number;
      ended := false;
      RETURN NEXT;
    ELSIF vacate(v_slot, p_errors -> 'codeNotUsed') IS NOT NULL THEN
      RETURN NEXT;
    END IF;
  END LOOP;
  PERFORM end_signatures(v_lost, '{}');
END $$;

CALL pin_plans('recover_slots');
