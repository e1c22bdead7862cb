-- Turns a workspace's oldest events into deliveries. Answers how many rows that wrote.
CREATE OR REPLACE FUNCTION fan_out_workspace(p_workspace_id text, p_limit integer) RETURNS integer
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
