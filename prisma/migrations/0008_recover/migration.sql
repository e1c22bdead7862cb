-- Slots that end without an outcome.

-- Frees a slot and puts its signature back in its place. One that came with a one-time code has
-- no place and cannot wait, so it ends with p_error; only then is its id answered.
CREATE FUNCTION vacate(p_slot slots, p_error jsonb) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  v_signature signatures;
BEGIN
  PERFORM release_slots(p_slot.signer, ARRAY[p_slot.number]);
  IF p_slot.state = 'reserved' THEN RETURN NULL; END IF;

  SELECT * INTO STRICT v_signature FROM signatures WHERE id = p_slot.signature_id;
  IF v_signature.lane_id IS NULL THEN
    PERFORM fail_signatures(ARRAY[v_signature.id], p_error);
    RETURN v_signature.id;
  END IF;
  INSERT INTO backlog (lane_id, position, signature_id, credential_id, accepted_at, expires_at)
  VALUES (v_signature.lane_id, v_signature.position, v_signature.id, v_signature.credential_id,
    v_signature.created_at, v_signature.expires_at);
  UPDATE lanes
  SET waiting = waiting + 1, backlogged = true, head = least(head, v_signature.position)
  WHERE id = v_signature.lane_id;
  RETURN NULL;
END $$;

-- The holder of a slot gives it up, having proof that no signing call was acted on.
CREATE FUNCTION give_back(p_signer text, p_token text, p_error jsonb) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  v_slot slots;
BEGIN
  PERFORM lock_signer(p_signer);
  SELECT * INTO v_slot FROM slots WHERE signer = p_signer AND token = p_token FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN NULL; END IF;
  RETURN vacate(v_slot, p_error);
END $$;

-- A lane whose documents queue for a thread is narrowed to a quarter of its signer's slots. This
-- narrows the holder's lane, and puts its signature back in its place if the lane holds too many.
-- True if the holder has its slot no more.
CREATE FUNCTION make_way(p_signer text, p_token text) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_slot slots;
  v_lane lanes;
BEGIN
  PERFORM commit_without_waiting();
  PERFORM lock_signer(p_signer);
  SELECT * INTO v_slot FROM slots WHERE signer = p_signer AND token = p_token FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN true; END IF;
  UPDATE lanes SET narrowed_until = queue_now() + interval '5 seconds'
  WHERE id = (SELECT lane_id FROM signatures WHERE id = v_slot.signature_id)
  RETURNING * INTO v_lane;
  -- A signature with a one-time code has no lane to go back to. It keeps out further ones instead.
  IF NOT FOUND THEN
    UPDATE slots SET stalled = true WHERE signer = p_signer AND number = v_slot.number;
    RETURN false;
  END IF;
  IF narrow_room(v_lane) >= 0 THEN RETURN false; END IF;
  PERFORM vacate(v_slot, NULL);
  RETURN true;
END $$;

-- Deals with every slot past its deadline, and answers the signatures that it ended or that need
-- their job again. Only leases that had lapsed by p_reap_until are reaped.
-- A grant that no worker is left to take goes back to the backlog, to expire or be cancelled.
CREATE FUNCTION recover_slots(p_signer text, p_reap_until timestamptz, p_errors jsonb)
RETURNS TABLE (id text, lane priority, ended boolean)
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
  v_has_worker := has_worker(lock_signer(p_signer));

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

    IF v_slot.state = 'sent' OR v_lapses >= 3 THEN
      PERFORM release_slots(p_signer, ARRAY[v_slot.number]);
      v_lost := v_lost || jsonb_build_object(id, jsonb_build_object('error',
        p_errors -> CASE v_slot.state WHEN 'sent' THEN 'outcomeUnknown' ELSE 'workerLost' END));
      RETURN NEXT;
    ELSIF v_slot.state = 'granted' AND v_has_worker
      AND (SELECT expires_at > v_now FROM signatures s WHERE s.id = v_slot.signature_id)
    THEN
      UPDATE slots SET deadline = v_now + interval '3 seconds'
      WHERE signer = p_signer AND number = v_slot.number;
      ended := false;
      RETURN NEXT;
    ELSIF vacate(v_slot, p_errors -> 'codeNotUsed') IS NOT NULL THEN
      RETURN NEXT;
    END IF;
  END LOOP;
  PERFORM end_signatures(v_lost, '{}');
END $$;
