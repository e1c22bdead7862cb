-- The subscriber of the outbox: it makes a delivery for each webhook and callback that wants one of
-- a workspace's events. Answers how many it made.
CREATE OR REPLACE FUNCTION add_deliveries(p_workspace_id text, p_events events[]) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_made integer;
BEGIN
  WITH called AS (
    DELETE FROM callbacks
    WHERE subject_id = ANY (ARRAY(SELECT subject_id FROM unnest(p_events) WHERE is_final))
    RETURNING *
  ), addressed AS (
    SELECT e::events AS event, h.id AS channel, NULL AS url
    FROM webhooks h, unnest(p_events) e
    WHERE h.workspace_id = p_workspace_id AND h.disabled_reason IS NULL
      AND e.type = ANY (h.events) AND e.created_at >= h.created_at AND NOT e.callbacks_only
    UNION ALL
    SELECT
      (SELECT e::events FROM unnest(p_events) e WHERE e.subject_id = c.subject_id AND is_final LIMIT 1),
      'callback', c.url
    FROM called c
  ), made AS (
    INSERT INTO deliveries AS d
      (id, organization_id, workspace_id, channel, callback_url, event_id, type, subject_id, created_at)
    SELECT 'dlv_' || replace(gen_random_uuid()::text, '-', ''), w.organization_id, w.id, channel,
      url, (event).public_id, (event).type, (event).subject_id, (event).created_at
    FROM addressed, workspaces w WHERE w.id = p_workspace_id AND (w.deleted_at IS NULL) IS TRUE
    RETURNING schedule_delivery(d, created_at)
  )
  SELECT count(*) INTO v_made FROM made;
  RETURN v_made;
END $$;
