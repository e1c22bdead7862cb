-- Giving out slots. Whatever takes a signature out of a backlog, or puts one back, first locks the
-- signer's row.

CREATE FUNCTION lock_signer(p_name text) RETURNS signers
LANGUAGE plpgsql AS $$
DECLARE
  v_signer signers;
BEGIN
  SELECT * INTO v_signer FROM signers WHERE name = p_name FOR NO KEY UPDATE;
  RETURN v_signer;
END $$;

CREATE FUNCTION is_held(p_credential_id text) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM credentials
    WHERE id = p_credential_id AND (held_until > queue_now() OR pin_state = 'wrong')
  );
END $$;

-- A lane's oldest signature whose credential is not held back.
CREATE FUNCTION first_ready(p_lane lanes) RETURNS backlog
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_entry backlog := first_waiting(p_lane.id, p_lane.head);
  v_best backlog;
  v_after text := '';
BEGIN
  IF v_entry IS NULL OR NOT is_held(v_entry.credential_id) THEN RETURN v_entry; END IF;
  -- Hops from one credential's oldest to the next's, past a held backlog of any length.
  LOOP
    SELECT * INTO v_entry FROM backlog
    WHERE lane_id = p_lane.id AND credential_id > v_after AND expires_at > v_now
    ORDER BY credential_id, position LIMIT 1;
    EXIT WHEN NOT FOUND;
    v_after := v_entry.credential_id;
    IF (v_best IS NULL OR v_entry.position < v_best.position) AND NOT is_held(v_after) THEN
      v_best := v_entry;
    END IF;
  END LOOP;
  RETURN v_best;
END $$;

-- The signature whose turn it is, among those accepted before a time.
CREATE FUNCTION next_in_turn(p_signer text, p_priority priority, p_accepted_before timestamptz)
RETURNS backlog
LANGUAGE plpgsql AS $$
DECLARE
  v_lane lanes;
  v_entry backlog;
BEGIN
  FOR v_lane IN
    SELECT * FROM lanes WHERE signer = p_signer AND backlogged AND priority = p_priority
    ORDER BY turn, id
  LOOP
    CONTINUE WHEN EXISTS (SELECT FROM organizations WHERE id = v_lane.organization_id AND suspended);
    v_entry := first_ready(v_lane);
    IF v_entry.accepted_at < p_accepted_before THEN RETURN v_entry; END IF;
  END LOOP;
  RETURN NULL;
END $$;

-- Takes the signature at a position out of its lane. False if none waits there.
CREATE FUNCTION leave_backlog(p_lane_id integer, p_position bigint, p_takes_turn boolean)
RETURNS boolean
LANGUAGE plpgsql STRICT AS $$
DECLARE
  v_found record;
  v_head bigint;
BEGIN
  -- Asked for in order, since only the primary key can answer that, whatever the statistics say.
  SELECT ctid, position INTO v_found FROM backlog
  WHERE lane_id = p_lane_id AND position >= p_position ORDER BY position LIMIT 1;
  IF NOT FOUND OR v_found.position <> p_position THEN RETURN false; END IF;
  DELETE FROM backlog WHERE ctid = v_found.ctid;

  SELECT head INTO v_head FROM lanes WHERE id = p_lane_id;
  SELECT position INTO v_head FROM backlog
  WHERE lane_id = p_lane_id AND position >= v_head ORDER BY position LIMIT 1;
  UPDATE lanes
  SET waiting = waiting - 1, backlogged = waiting > 1, head = coalesce(v_head, p_position + 1),
      turn = CASE WHEN p_takes_turn THEN nextval('lanes_turn_seq') ELSE turn END
  WHERE id = p_lane_id;
  RETURN true;
END $$;

-- How many more calls the signer may have open, less the slots promised to one-time codes that
-- asked before a time. After an outage it takes one call at a time until one goes well.
CREATE FUNCTION free_slots(p_signer signers, p_promised_before timestamptz) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
BEGIN
  RETURN CASE WHEN p_signer.outages > 0 THEN 1 ELSE p_signer.capacity END
    - (SELECT count(*) FROM slots WHERE signer = p_signer.name AND state <> 'free')
    - (SELECT count(*) FROM slot_requests
       WHERE signer = p_signer.name AND expires_at > v_now AND expires_at < p_promised_before);
END $$;

CREATE FUNCTION occupy_slot(
  p_signer text, p_state slot_state, p_priority priority, p_signature_id text, p_token text,
  p_deadline timestamptz
) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE slots
  SET state = p_state, priority = p_priority, signature_id = p_signature_id, token = p_token,
      deadline = p_deadline
  WHERE signer = p_signer AND number =
    (SELECT number FROM slots WHERE signer = p_signer AND state = 'free' ORDER BY number LIMIT 1);
END $$;

-- Fills the signer's free slots, and answers the signatures that now need a job.
CREATE FUNCTION grant_slots(p_signer text) RETURNS TABLE (id text, lane priority)
LANGUAGE plpgsql AS $$
DECLARE
  v_signer signers;
  v_entry backlog;
  v_free integer;
  v_bulk_free integer;
  v_since_bulk integer;
  v_now timestamptz;
BEGIN
  PERFORM commit_without_waiting();
  PERFORM FROM lanes WHERE signer = p_signer AND backlogged LIMIT 1;
  IF NOT FOUND THEN RETURN; END IF;
  v_signer := lock_signer(p_signer);
  IF NOT is_starting(v_signer) THEN RETURN; END IF;

  v_free := free_slots(v_signer, 'infinity');
  v_since_bulk := v_signer.starts_since_bulk;
  SELECT v_signer.bulk_slots - count(*) INTO v_bulk_free FROM slots
  WHERE signer = p_signer AND priority = 'bulk';

  WHILE v_free > 0 LOOP
    v_now := queue_now();
    v_entry := NULL;
    lane := 'bulk';
    IF v_bulk_free > 0 AND v_since_bulk >= 9 THEN
      v_entry := next_in_turn(p_signer, 'bulk', v_now - interval '1 minute');
    END IF;
    IF v_entry IS NULL THEN
      v_entry := next_in_turn(p_signer, 'interactive', 'infinity');
      IF v_entry IS NOT NULL THEN
        lane := 'interactive';
      ELSIF v_bulk_free > 0 THEN
        v_entry := next_in_turn(p_signer, 'bulk', 'infinity');
      END IF;
    END IF;
    EXIT WHEN v_entry IS NULL;

    id := v_entry.signature_id;
    -- Not before it was accepted: it may have been committed after this round began.
    v_now := greatest(v_now, v_entry.accepted_at);
    PERFORM leave_backlog(v_entry.lane_id, v_entry.position, true);
    PERFORM occupy_slot(p_signer, 'granted', lane, id, NULL, v_now + interval '3 seconds');
    UPDATE signatures s SET started_at = coalesce(started_at, v_now)
    WHERE s.id = v_entry.signature_id;

    v_free := v_free - 1;
    v_bulk_free := v_bulk_free - (lane = 'bulk')::integer;
    v_since_bulk := CASE lane WHEN 'bulk' THEN 0 ELSE least(v_since_bulk + 1, 9) END;
    RETURN NEXT;
  END LOOP;

  IF v_since_bulk <> v_signer.starts_since_bulk THEN
    UPDATE signers SET starts_since_bulk = v_since_bulk WHERE name = p_signer;
  END IF;
END $$;

-- For a request with a one-time code: 'reserved', 'busy', 'down', or 'wait' and ask again. While
-- it waits, grants leave it the next slot that is freed.
CREATE FUNCTION reserve_slot(p_signer text, p_organization_id text, p_token text) RETURNS text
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
    WHEN NOT is_starting(v_signer) OR v_until <= v_now OR EXISTS (
      SELECT FROM lanes WHERE organization_id = p_organization_id AND priority = 'interactive'
        AND signer = p_signer AND waiting > 0
    ) THEN 'busy'
    WHEN free_slots(v_signer, coalesce(v_until, 'infinity')) > 0 THEN 'reserved'
    ELSE 'wait'
  END;

  IF v_answer <> 'wait' THEN
    DELETE FROM slot_requests WHERE token = p_token OR expires_at < v_now - interval '1 minute';
  ELSIF v_until IS NULL THEN
    INSERT INTO slot_requests VALUES (p_token, p_signer, v_now + interval '2 seconds');
  END IF;
  IF v_answer = 'reserved' THEN
    PERFORM occupy_slot(p_signer, 'reserved', 'interactive', NULL, p_token,
      v_now + interval '10 seconds');
  END IF;
  RETURN v_answer;
END $$;

-- Turns a granted slot into a leased one. A job that comes twice finds nothing to take. Nor does
-- one that lay in Redis, with no worker running, until both its grant and its signature expired.
CREATE FUNCTION take_slot(p_signer text, p_signature_id text, p_token text, p_lease_seconds integer)
RETURNS SETOF signatures
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_signature signatures;
BEGIN
  PERFORM commit_without_waiting();
  SELECT * INTO v_signature FROM signatures WHERE id = p_signature_id;
  UPDATE slots
  SET state = 'claimed', token = p_token, deadline = v_now + make_interval(secs => p_lease_seconds)
  WHERE signer = p_signer AND signature_id = p_signature_id AND state = 'granted'
    AND greatest(deadline, v_signature.expires_at) > v_now;
  IF FOUND THEN RETURN NEXT v_signature; END IF;
END $$;
