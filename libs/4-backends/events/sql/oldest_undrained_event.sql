-- When the oldest event in the outbox happened. It jumps from each workspace's oldest event to the
-- next one's, p_limit times at most, so a backlog is never read.
CREATE OR REPLACE FUNCTION oldest_undrained_event(p_limit integer) RETURNS timestamptz
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    WITH RECURSIVE undrained AS (
      (SELECT workspace_id, created_at FROM events WHERE drained_at IS NULL
       ORDER BY workspace_id, id LIMIT 1)
      UNION ALL
      SELECT next.* FROM undrained u, LATERAL (
        SELECT workspace_id, created_at FROM events
        WHERE drained_at IS NULL AND workspace_id > u.workspace_id ORDER BY workspace_id, id LIMIT 1
      ) next
    )
    SELECT min(created_at) FROM (SELECT created_at FROM undrained LIMIT p_limit) oldest);
END $$;

CALL pin_plans('oldest_undrained_event');
