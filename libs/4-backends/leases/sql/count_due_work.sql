-- How much of an organization's work is due, including what `line_up_work` has yet to reach. Each
-- of the two is counted no further than p_limit.
CREATE OR REPLACE FUNCTION count_due_work(
  p_kind text, p_organization_id text, p_now timestamptz, p_limit integer
) RETURNS integer
LANGUAGE plpgsql AS $$
BEGIN
  RETURN count_ready_work(p_kind, p_organization_id, p_limit) + (SELECT count(*) FROM (
    SELECT FROM (
      -- BETWEEN keeps the planner off the index of all organizations' due work.
      SELECT due_at FROM leased_work
      WHERE kind = p_kind AND organization_id BETWEEN p_organization_id AND p_organization_id
        AND state = 'waiting'
      ORDER BY organization_id, due_at LIMIT p_limit
    ) oldest WHERE due_at <= p_now
  ) due);
END $$;
