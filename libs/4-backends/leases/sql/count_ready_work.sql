-- How much work an organization has ready, counted no further than p_limit.
CREATE OR REPLACE FUNCTION count_ready_work(p_kind text, p_organization_id text, p_limit integer)
RETURNS integer
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT count(*) FROM (
    SELECT FROM leased_work
    WHERE kind = p_kind AND organization_id = p_organization_id AND state = 'ready'
    ORDER BY receiver, priority, due_at LIMIT p_limit
  ) ready);
END $$;
