-- Fills the signer's free slots, and answers the signatures that now need a job. Each round starts
-- as many as the rules allow in a row, of interactive or of bulk.
CREATE OR REPLACE FUNCTION grant_slots(p_signer text) RETURNS TABLE (id text, lane priority)
LANGUAGE plpgsql AS $$
DECLARE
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
  IF NOT is_starting(v_signer) THEN RETURN; END IF;

  v_free := free_slots(v_signer, 'infinity');
  v_since_bulk := v_signer.starts_since_bulk;
  IF EXISTS (SELECT FROM lanes WHERE signer = p_signer AND backlogged AND priority = 'bulk') THEN
    SELECT v_signer.bulk_slots - count(*) INTO v_bulk_free FROM slots
    WHERE signer = p_signer AND priority = 'bulk';
  END IF;

  WHILE v_free > 0 LOOP
    v_now := queue_now();
    v_entries := '{}';
    lane := 'bulk';
    IF v_bulk_free > 0 AND v_since_bulk >= 9 THEN
      v_entries := next_in_turn(p_signer, 'bulk', 1, v_now - interval '1 minute');
    END IF;
    IF cardinality(v_entries) = 0 THEN
      v_entries := next_in_turn(p_signer, 'interactive',
        least(v_free, CASE WHEN v_bulk_free > 0 AND v_since_bulk < 9 THEN 9 - v_since_bulk END),
        'infinity');
      IF cardinality(v_entries) > 0 THEN
        lane := 'interactive';
      ELSIF v_bulk_free > 0 THEN
        v_entries := next_in_turn(p_signer, 'bulk', least(v_free, v_bulk_free), 'infinity');
      END IF;
    END IF;
    EXIT WHEN cardinality(v_entries) = 0;

    FOREACH id IN ARRAY start_signatures(p_signer, lane, v_entries, v_now) LOOP
      v_free := v_free - 1;
      v_bulk_free := v_bulk_free - (lane = 'bulk')::integer;
      v_since_bulk := CASE lane WHEN 'bulk' THEN 0 ELSE least(v_since_bulk + 1, 9) END;
      RETURN NEXT;
    END LOOP;
  END LOOP;

  IF v_since_bulk <> v_signer.starts_since_bulk THEN
    UPDATE signers SET starts_since_bulk = v_since_bulk WHERE name = p_signer;
  END IF;
END $$;

CALL pin_plans('grant_slots');
