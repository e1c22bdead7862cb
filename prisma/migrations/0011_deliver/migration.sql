-- From events to deliveries, and whose delivery goes next.

-- For a request that was answered with an existing signature, which may end at any moment.
CREATE FUNCTION add_later_callback(p_signature_id text, p_url text, p_most integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  -- With the lock, the signature's event is committed after this callback.
  PERFORM FROM signatures WHERE id = p_signature_id AND completed_at IS NULL FOR SHARE;
  IF NOT FOUND THEN
    INSERT INTO events (workspace_id, type, subject_id, callbacks_only)
    SELECT workspace_id,
      CASE status WHEN 'DONE' THEN 'signature.completed' ELSE 'signature.failed' END, id, true
    FROM signatures WHERE id = p_signature_id;
  END IF;
  INSERT INTO callbacks VALUES (p_signature_id, p_url) ON CONFLICT DO NOTHING;
  IF (SELECT count(*) FROM callbacks WHERE subject_id = p_signature_id) > p_most THEN
    PERFORM refuse('too-many-callbacks');
  END IF;
END $$;

-- Derived, so that every receiver sees one id, however often the event is told or drained.
-- Only a credential has several events.
CREATE FUNCTION public_event_id(p_event events) RETURNS text
LANGUAGE sql AS $$
  SELECT 'evt_' || left(encode(sha256(convert_to(concat(
    p_event.subject_id, CASE WHEN p_event.type = 'credential.expiring' THEN p_event.id END
  ), 'UTF8')), 'hex'), 32)
$$;

-- Turns a workspace's oldest events into deliveries. Answers how many rows that wrote.
CREATE FUNCTION fan_out_workspace(p_workspace_id text, p_limit integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_events events[];
  v_made integer;
BEGIN
  WITH drained AS (
    UPDATE events e SET drained_at = queue_now() WHERE id = ANY (ARRAY(
      SELECT id FROM events WHERE workspace_id = p_workspace_id AND drained_at IS NULL
      ORDER BY workspace_id, id LIMIT p_limit
    )) RETURNING e
  )
  SELECT array_agg(e) INTO v_events FROM drained;

  WITH called AS (
    DELETE FROM callbacks WHERE subject_id = ANY (ARRAY(SELECT subject_id FROM unnest(v_events)))
    RETURNING *
  ), addressed AS (
    SELECT e::events AS event, h.id AS channel, h.id AS receiver, NULL AS url
    FROM webhooks h, unnest(v_events) e
    WHERE h.workspace_id = p_workspace_id AND h.disabled_reason IS NULL
      AND e.type = ANY (h.events) AND e.created_at >= h.created_at AND NOT e.callbacks_only
    UNION ALL
    SELECT (SELECT e::events FROM unnest(v_events) e WHERE e.subject_id = c.subject_id LIMIT 1),
      'callback', substring(c.url FROM '^[^/]+//[^/]+'), c.url
    FROM called c
  )
  INSERT INTO deliveries (
    id, organization_id, workspace_id, channel, receiver, callback_url, event_id, type, subject_id,
    due_at, created_at
  )
  SELECT 'dlv_' || replace(gen_random_uuid()::text, '-', ''), w.organization_id, w.id, channel,
    receiver, url, public_event_id(event), (event).type, (event).subject_id, (event).created_at,
    (event).created_at
  FROM addressed, workspaces w WHERE w.id = p_workspace_id AND (w.deleted_at IS NULL) IS TRUE;
  GET DIAGNOSTICS v_made = ROW_COUNT;
  RETURN cardinality(v_events) + v_made;
END $$;

-- Drains the outbox, the workspaces in turn, until so many rows are written. Answers the workspace
-- after which to go on, or null if there is nothing more for this caller to do.
CREATE FUNCTION fan_out(p_after text, p_events_a_turn integer, p_rows integer) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  v_next text;
BEGIN
  IF NOT pg_try_advisory_xact_lock(hashtext('fan_out'), 0) THEN RETURN NULL; END IF;
  PERFORM commit_without_waiting();
  WHILE p_rows > 0 LOOP
    SELECT workspace_id INTO v_next FROM events WHERE drained_at IS NULL AND workspace_id > p_after
    ORDER BY workspace_id LIMIT 1;
    IF FOUND THEN
      p_rows := p_rows - fan_out_workspace(v_next, p_events_a_turn);
    ELSIF p_after = '' THEN
      RETURN NULL;
    END IF;
    p_after := coalesce(v_next, '');
  END LOOP;
  RETURN p_after;
END $$;

-- The oldest ready deliveries of each of an organization's receivers, as many as it has room for.
-- p_open names the receiver of each open delivery, and `depth` is how many a receiver then has open.
-- The length of a backlog costs nothing.
CREATE FUNCTION next_deliveries(
  p_organization_id text, p_open text[], p_per_receiver integer, p_receivers integer
) RETURNS TABLE (id text, due_at timestamptz, depth bigint)
LANGUAGE plpgsql AS $$
DECLARE
  v_receiver text := '';
  v_depth integer;
BEGIN
  FOR i IN 1..p_receivers LOOP
    SELECT receiver INTO v_receiver FROM deliveries
    WHERE state = 'ready' AND organization_id = p_organization_id AND receiver > v_receiver
    ORDER BY receiver LIMIT 1;
    EXIT WHEN NOT FOUND;
    v_depth := cardinality(array_positions(p_open, v_receiver));
    CONTINUE WHEN v_depth >= p_per_receiver;
    RETURN QUERY
    SELECT d.id, d.due_at, v_depth + row_number() OVER () FROM (
      SELECT r.id, r.due_at FROM deliveries r
      WHERE state = 'ready' AND organization_id = p_organization_id AND receiver = v_receiver
      ORDER BY r.due_at LIMIT p_per_receiver - v_depth
    ) d;
  END LOOP;
END $$;

-- Chooses the deliveries that start now, and answers their ids. The organization with the fewest
-- open goes first, and within it the receiver with the fewest. Half of an organization's places are
-- kept for receivers with nothing open, and p_reserve of p_room for organizations with nothing open.
CREATE FUNCTION grant_deliveries(
  p_per_receiver integer, p_per_organization integer, p_room integer, p_reserve integer
) RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz;
  v_ids text[];
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('grant_deliveries'), 0), commit_without_waiting();
  v_now := queue_now();

  -- A retry that is due, a job that was lost, a worker that died.
  UPDATE deliveries SET state = 'ready', token = NULL WHERE id = ANY (ARRAY(
    SELECT id FROM deliveries WHERE state IN ('waiting', 'granted', 'open') AND due_at <= v_now
    LIMIT 1000 FOR NO KEY UPDATE SKIP LOCKED
  ));

  WITH RECURSIVE wanting (organization_id) AS (
    (SELECT organization_id FROM deliveries WHERE state = 'ready' ORDER BY 1 LIMIT 1)
    UNION ALL
    SELECT (
      SELECT d.organization_id FROM deliveries d
      WHERE state = 'ready' AND d.organization_id > w.organization_id ORDER BY 1 LIMIT 1
    ) FROM wanting w WHERE w.organization_id IS NOT NULL
  ), busy AS MATERIALIZED (
    SELECT organization_id, array_agg(receiver) AS open FROM deliveries
    WHERE state IN ('granted', 'open') GROUP BY 1
  ), placed AS (
    SELECT d.*, coalesce(cardinality(open), 0)
      + row_number() OVER (PARTITION BY organization_id ORDER BY depth, due_at) AS place
    FROM wanting LEFT JOIN busy USING (organization_id),
      next_deliveries(organization_id, coalesce(open, '{}'), p_per_receiver, 2 * p_per_organization) d
    WHERE organization_id IS NOT NULL
  ), lined_up AS (
    SELECT id, place, row_number() OVER (ORDER BY place, due_at) AS turn FROM placed
    WHERE place <= CASE depth WHEN 1 THEN p_per_organization ELSE p_per_organization / 2 END
  )
  SELECT coalesce(array_agg(id ORDER BY turn), '{}') INTO v_ids FROM lined_up
  WHERE turn <= CASE place WHEN 1 THEN p_room ELSE p_room - p_reserve END;

  UPDATE deliveries SET state = 'granted', due_at = v_now + interval '3 seconds'
  WHERE id = ANY (v_ids);
  RETURN v_ids;
END $$;

CALL pin_plans('fan_out', 'grant_deliveries');
