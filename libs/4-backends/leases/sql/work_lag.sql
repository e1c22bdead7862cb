-- Since when the oldest due work has waited: among organizations with nothing open, and among those
-- with work open. It jumps from each receiver's first row to the next one's, p_limit times at most.
CREATE OR REPLACE FUNCTION work_lag(
  p_kind text, p_limit integer, OUT idle_since timestamptz, OUT busy_since timestamptz
)
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_busy text[] := ARRAY(
    SELECT organization_id FROM leased_work
    WHERE kind = p_kind AND state = 'leased' AND (due_at > v_now) IS TRUE ORDER BY 1);
BEGIN
  WITH RECURSIVE ready AS (
    (SELECT organization_id, receiver, due_at FROM leased_work WHERE kind = p_kind AND state = 'ready'
     ORDER BY organization_id, receiver, priority, due_at LIMIT 1)
    UNION ALL
    SELECT next.* FROM ready r, LATERAL (
      SELECT organization_id, receiver, due_at FROM leased_work
      WHERE kind = p_kind AND state = 'ready'
        AND (organization_id, receiver) > (r.organization_id, r.receiver)
      ORDER BY organization_id, receiver, priority, due_at LIMIT 1
    ) next
  )
  SELECT min(due_at) FILTER (WHERE NOT is_busy), min(due_at) FILTER (WHERE is_busy)
  INTO idle_since, busy_since
  FROM (SELECT due_at, organization_id = ANY (v_busy) AS is_busy FROM ready LIMIT p_limit) heads;
  idle_since := least(idle_since,
    (SELECT due_at FROM leased_work WHERE kind = p_kind AND state <> 'ready' ORDER BY due_at LIMIT 1));
END $$;

CALL pin_plans('work_lag');
