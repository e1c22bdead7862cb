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

CREATE FUNCTION is_any_held(p_credential_ids text[]) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM credentials
    WHERE id = ANY (p_credential_ids) AND (held_until > queue_now() OR pin_state = 'wrong')
  );
END $$;

-- A lane's oldest signatures whose credential is not held back.
CREATE FUNCTION first_ready(p_lane lanes, p_count integer) RETURNS backlog[]
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_entries backlog[];
  v_credential_ids text[];
  v_after text := '';
BEGIN
  SELECT array_agg(entry), array_agg((entry).credential_id) INTO v_entries, v_credential_ids FROM (
    SELECT entry FROM backlog entry
    WHERE lane_id = p_lane.id AND position >= p_lane.head AND expires_at > v_now
    ORDER BY position LIMIT p_count
  ) oldest;
  IF NOT is_any_held(v_credential_ids) THEN RETURN v_entries; END IF;

  -- Hops from one credential's oldest to the next's, past a held backlog of any length.
  v_entries := '{}';
  LOOP
    SELECT credential_id INTO v_after FROM backlog
    WHERE lane_id = p_lane.id AND credential_id > v_after ORDER BY credential_id, position LIMIT 1;
    EXIT WHEN NOT FOUND;
    CONTINUE WHEN is_any_held(ARRAY[v_after]);
    -- Written as a range, so that the primary key cannot give this order.
    v_entries := v_entries || ARRAY(
      SELECT entry FROM backlog entry
      WHERE lane_id = p_lane.id AND credential_id BETWEEN v_after AND v_after AND expires_at > v_now
      ORDER BY credential_id, position LIMIT p_count);
  END LOOP;
  RETURN ARRAY(SELECT entry FROM unnest(v_entries) entry ORDER BY position LIMIT p_count);
END $$;

-- The slots that are left to an organization whose PDFs queue for its thread.
CREATE FUNCTION narrow_share(p_capacity integer) RETURNS integer
LANGUAGE sql IMMUTABLE AS $$ SELECT greatest(1, p_capacity / 4) $$;

-- How many more slots a lane may hold while it is narrowed: see make_way.
CREATE FUNCTION narrow_room(p_lane lanes) RETURNS integer
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT narrow_share(capacity) FROM signers WHERE name = p_lane.signer)
    - (SELECT count(*) FROM slots s WHERE signer = p_lane.signer
         AND (SELECT lane_id FROM signatures WHERE id = s.signature_id) = p_lane.id);
END $$;

-- The signatures whose turns come next, in order: one of each lane, then a second of each, and so
-- on. Only lanes whose next was accepted before a time count. It may answer fewer than there are.
CREATE FUNCTION next_in_turn(
  p_signer text, p_priority priority, p_count integer, p_accepted_before timestamptz
) RETURNS backlog[]
LANGUAGE plpgsql AS $$
DECLARE
  v_lanes lanes[] := ARRAY(
    SELECT lane FROM lanes lane WHERE signer = p_signer AND backlogged AND priority = p_priority
    ORDER BY turn, id);
  v_lane lanes;
  v_rounds integer;
  v_ready backlog[];
  v_entries backlog[] := '{}';
  v_ready_lanes integer := 0;
BEGIN
  FOREACH v_lane IN ARRAY v_lanes LOOP
    CONTINUE WHEN EXISTS (SELECT FROM organizations WHERE id = v_lane.organization_id AND suspended);
    v_rounds := ceil(p_count::float / cardinality(v_lanes));
    IF v_lane.narrowed_until > queue_now() THEN
      v_rounds := least(v_rounds, narrow_room(v_lane));
      CONTINUE WHEN v_rounds <= 0;
    END IF;
    v_ready := first_ready(v_lane, v_rounds);
    CONTINUE WHEN (v_ready[1].accepted_at < p_accepted_before) IS NOT TRUE;
    v_entries := v_entries || v_ready;
    v_ready_lanes := v_ready_lanes + 1;
    EXIT WHEN v_ready_lanes = p_count;
  END LOOP;

  IF v_ready_lanes IN (1, cardinality(v_entries)) THEN RETURN v_entries; END IF;
  RETURN ARRAY(
    SELECT v_entries[n] FROM generate_subscripts(v_entries, 1) n
    ORDER BY row_number() OVER (PARTITION BY v_entries[n].lane_id ORDER BY n), n LIMIT p_count);
END $$;

-- Takes the signatures at these places out of their lanes, and answers those that waited there.
CREATE FUNCTION leave_backlog(p_lane_ids integer[], p_positions bigint[], p_takes_turns boolean)
RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
  v_lane record;
  v_ids text[] := '{}';
BEGIN
  FOR v_lane IN
    WITH found AS MATERIALIZED (
      SELECT entry.*, number
      FROM unnest(p_lane_ids, p_positions) WITH ORDINALITY place (lane_id, position, number),
      -- Asked for in order, since only the primary key can answer that, whatever the statistics say.
      LATERAL (
        SELECT ctid, lane_id, position, signature_id FROM backlog
        WHERE lane_id = place.lane_id AND position >= place.position ORDER BY position LIMIT 1
      ) entry
      WHERE entry.position = place.position
    ), deleted AS (
      DELETE FROM backlog WHERE ctid = ANY (ARRAY(SELECT ctid FROM found))
    )
    SELECT lane_id AS id, array_agg(signature_id) AS ids, max(position) AS last FROM found
    GROUP BY lane_id ORDER BY max(number)
  LOOP
    UPDATE lanes
    SET waiting = waiting - cardinality(v_lane.ids), backlogged = waiting > cardinality(v_lane.ids),
        head = coalesce(
          (SELECT position FROM backlog WHERE lane_id = lanes.id AND position >= lanes.head
           ORDER BY position LIMIT 1),
          v_lane.last + 1),
        turn = CASE WHEN p_takes_turns THEN nextval('lanes_turn_seq') ELSE turn END
    WHERE id = v_lane.id;
    v_ids := v_ids || v_lane.ids;
  END LOOP;
  RETURN v_ids;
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

-- One free slot for each id. A reservation's id is null.
CREATE FUNCTION occupy_slots(
  p_signer text, p_state slot_state, p_priority priority, p_signature_ids text[], p_token text,
  p_deadline timestamptz
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_numbers integer[] := ARRAY(
    SELECT number FROM slots WHERE signer = p_signer AND state = 'free'
    ORDER BY number LIMIT cardinality(p_signature_ids));
BEGIN
  UPDATE slots
  SET state = p_state, priority = p_priority, token = p_token, deadline = p_deadline,
      signature_id = p_signature_ids[array_position(v_numbers, number)]
  WHERE signer = p_signer AND number = ANY (v_numbers);
END $$;

-- Moves signatures from their lanes into slots, and answers their ids in the same order.
CREATE FUNCTION start_signatures(
  p_signer text, p_priority priority, p_entries backlog[], p_now timestamptz
) RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
  v_ids text[];
  v_lane_ids integer[];
  v_positions bigint[];
BEGIN
  SELECT array_agg(signature_id), array_agg(lane_id), array_agg(position)
  INTO v_ids, v_lane_ids, v_positions FROM unnest(p_entries);
  PERFORM leave_backlog(v_lane_ids, v_positions, true),
    occupy_slots(p_signer, 'granted', p_priority, v_ids, NULL, p_now + interval '3 seconds');
  -- Not before it was accepted: it may have been committed after this round began.
  UPDATE signatures SET started_at = coalesce(started_at, greatest(p_now, created_at))
  WHERE id = ANY (v_ids);
  RETURN v_ids;
END $$;

-- Fills the signer's free slots, and answers the signatures that now need a job. Each round starts
-- as many as the rules allow in a row, of interactive or of bulk.
CREATE FUNCTION grant_slots(p_signer text) RETURNS TABLE (id text, lane priority)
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

-- True if the organization's own interactive signatures wait for the signer, not for a credential
-- that is held back, or if its codes' PDFs that queued for a thread hold its narrow share.
CREATE FUNCTION has_own_queue(p_signer signers, p_organization_id text) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM lanes lane WHERE organization_id = p_organization_id AND priority = 'interactive'
      AND signer = p_signer.name AND waiting > 0 AND cardinality(first_ready(lane, 1)) > 0
  ) OR narrow_share(p_signer.capacity) <= (
    SELECT count(*) FROM slots s WHERE signer = p_signer.name AND stalled
      AND (SELECT organization_id FROM signatures WHERE id = s.signature_id) = p_organization_id);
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

-- Turns granted slots into leased ones. A job that comes twice finds nothing to take. Nor does
-- one that lay in Redis, with no worker running, until both its grant and its signature expired.
CREATE FUNCTION take_slots(p_signer text, p_signature_ids text[], p_lease_seconds integer)
RETURNS TABLE (token text, signature signatures)
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
BEGIN
  PERFORM commit_without_waiting();
  RETURN QUERY
  UPDATE slots
  SET state = 'claimed', token = gen_random_uuid(),
      deadline = v_now + make_interval(secs => p_lease_seconds)
  WHERE signer = p_signer AND signature_id = ANY (p_signature_ids) AND state = 'granted'
    AND (deadline > v_now OR (SELECT expires_at FROM signatures WHERE id = signature_id) > v_now)
  RETURNING slots.token, (SELECT s FROM signatures s WHERE id = signature_id);
END $$;
