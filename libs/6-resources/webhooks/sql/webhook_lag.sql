-- It hops from each workspace's or receiver's oldest to the next one's, past a backlog of any size.
-- What waits while its organization has calls open is put down to the receivers, not the service.
CREATE OR REPLACE FUNCTION webhook_lag() RETURNS TABLE (stage text, seconds float)
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_busy text[] := ARRAY(
    SELECT organization_id FROM deliveries WHERE state = 'open' AND due_at > v_now);
BEGIN
  RETURN QUERY
  WITH RECURSIVE undrained AS (
    (SELECT workspace_id, created_at FROM events WHERE drained_at IS NULL
     ORDER BY workspace_id, id LIMIT 1)
    UNION ALL
    SELECT next.* FROM undrained u, LATERAL (
      SELECT workspace_id, created_at FROM events
      WHERE drained_at IS NULL AND workspace_id > u.workspace_id ORDER BY workspace_id, id LIMIT 1
    ) next
  ), ready AS (
    (SELECT organization_id, receiver, due_at FROM deliveries WHERE state = 'ready'
     ORDER BY 1, 2, 3 LIMIT 1)
    UNION ALL
    SELECT next.* FROM ready r, LATERAL (
      SELECT organization_id, receiver, due_at FROM deliveries
      WHERE state = 'ready' AND (organization_id, receiver) > (r.organization_id, r.receiver)
      ORDER BY 1, 2, 3 LIMIT 1
    ) next
  ), heads AS (
    SELECT due_at, organization_id = ANY (v_busy) AS is_busy FROM ready LIMIT 10000
  )
  SELECT name, greatest(0, extract(epoch FROM v_now - since))::float FROM (VALUES
    ('outbox', (SELECT min(created_at) FROM (SELECT created_at FROM undrained LIMIT 10000) u)),
    ('dispatch', least(
      (SELECT min(due_at) FROM heads WHERE NOT is_busy),
      (SELECT due_at FROM deliveries WHERE state = 'waiting' ORDER BY due_at LIMIT 1))),
    ('receiver', (SELECT min(due_at) FROM heads WHERE is_busy))
  ) oldest (name, since);
END $$;

CALL pin_plans('webhook_lag');
