-- The first ready work of each of an organization's receivers, as much as the receiver has room
-- for. p_open names the receiver of each open lease, and `depth` is how many a receiver has open
-- once that row has started. It jumps from receiver to receiver, so a backlog is never read.
CREATE OR REPLACE FUNCTION next_work(
  p_kind text, p_organization_id text, p_open text[], p_per_receiver integer, p_receivers integer
) RETURNS TABLE (id text, due_at timestamptz, depth bigint)
LANGUAGE plpgsql AS $$
DECLARE
  v_receiver text;
  v_depth integer;
BEGIN
  SELECT receiver INTO v_receiver FROM leased_work
  WHERE kind = p_kind AND organization_id = p_organization_id AND state = 'ready'
  ORDER BY receiver LIMIT 1;
  FOR i IN 1..p_receivers LOOP
    EXIT WHEN v_receiver IS NULL;
    v_depth := cardinality(array_positions(p_open, v_receiver));
    RETURN QUERY
    SELECT w.id, w.due_at, v_depth + row_number() OVER () FROM (
      SELECT r.id, r.due_at FROM leased_work r
      WHERE kind = p_kind AND organization_id = p_organization_id AND state = 'ready'
        AND receiver = v_receiver
      ORDER BY r.priority, r.due_at LIMIT greatest(0, p_per_receiver - v_depth)
    ) w;
    SELECT receiver INTO v_receiver FROM leased_work
    WHERE kind = p_kind AND organization_id = p_organization_id AND state = 'ready'
      AND receiver > v_receiver
    ORDER BY receiver LIMIT 1;
  END LOOP;
END $$;
