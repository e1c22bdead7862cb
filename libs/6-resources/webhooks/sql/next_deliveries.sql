-- The oldest ready deliveries of each of an organization's receivers, as many as it has room for.
-- p_open names the receiver of each open delivery, and `depth` is how many a receiver then has open.
-- The length of a backlog costs nothing.
CREATE OR REPLACE FUNCTION next_deliveries(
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
