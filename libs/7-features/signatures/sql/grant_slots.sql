-- Fills the signer's free slots, and returns the signatures that now need a job. Each pass of the
-- loop starts as many signatures of one priority as the rules allow in a row.
-- p_answered has the tokens of slots whose remote call has ended. They only wait for their finish,
-- so their successors may start already, in the signer's spare slots.
CREATE OR REPLACE FUNCTION grant_slots(
  p_signer text, p_grant_seconds integer, p_silence_seconds integer, p_bulk_every integer,
  p_bulk_patience_seconds integer, p_costly_share float8, p_answered text[]
) RETURNS TABLE (id text, lane priority)
LANGUAGE plpgsql AS $$
DECLARE
  -- After this many interactive starts in a row, it is bulk's turn.
  v_run integer := p_bulk_every - 1;
  v_signer signers;
  v_entries backlog[];
  v_free integer;
  v_bulk_free integer := 0;
  v_since_bulk integer;
  v_now timestamptz;
BEGIN
  PERFORM commit_without_waiting() FROM lanes WHERE signer = p_signer AND backlogged LIMIT 1;
  IF NOT FOUND THEN RETURN; END IF;
  v_signer := lock_signer(p_signer);
  IF NOT is_starting(v_signer, p_silence_seconds) THEN RETURN; END IF;

  v_free := free_slots(v_signer, 'infinity');
  IF cardinality(p_answered) > 0 THEN
    -- After free_slots, so that a slot that is freed in between does not count twice.
    SELECT least(v_free + count(*) FILTER (WHERE token = ANY (p_answered)),
      count(*) FILTER (WHERE state = 'free'))
    INTO v_free FROM slots WHERE signer = p_signer;
  END IF;
  v_since_bulk := v_signer.starts_since_bulk;
  IF EXISTS (SELECT FROM lanes WHERE signer = p_signer AND backlogged AND priority = 'bulk') THEN
    SELECT v_signer.bulk_slots - count(*) INTO v_bulk_free FROM slots
    WHERE signer = p_signer AND priority = 'bulk' AND (token = ANY (p_answered)) IS NOT TRUE;
  END IF;

  WHILE v_free > 0 LOOP
    v_now := queue_now();
    v_entries := '{}';
    lane := 'bulk';
    IF v_bulk_free > 0 AND v_since_bulk >= v_run THEN
      v_entries := next_in_turn(v_signer, 'bulk', 1,
        v_now - make_interval(secs => p_bulk_patience_seconds), p_costly_share);
    END IF;
    IF cardinality(v_entries) = 0 THEN
      v_entries := next_in_turn(v_signer, 'interactive',
        least(v_free, CASE WHEN v_bulk_free > 0 AND v_since_bulk < v_run THEN v_run - v_since_bulk END),
        'infinity', p_costly_share);
      IF cardinality(v_entries) > 0 THEN
        lane := 'interactive';
      ELSIF v_bulk_free > 0 THEN
        v_entries := next_in_turn(v_signer, 'bulk', least(v_free, v_bulk_free), 'infinity',
          p_costly_share);
      END IF;
    END IF;
    EXIT WHEN cardinality(v_entries) = 0;

    FOREACH id IN ARRAY start_signatures(p_signer, lane, v_entries, v_now, p_grant_seconds) LOOP
      v_free := v_free - 1;
      v_bulk_free := v_bulk_free - (lane = 'bulk')::integer;
      v_since_bulk := CASE lane WHEN 'bulk' THEN 0 ELSE least(v_since_bulk + 1, v_run) END;
      RETURN NEXT;
    END LOOP;
  END LOOP;

  IF v_since_bulk <> v_signer.starts_since_bulk THEN
    UPDATE signers SET starts_since_bulk = v_since_bulk WHERE name = p_signer;
  END IF;
END $$;

CALL pin_plans('grant_slots');
