-- Chooses the deliveries that start now, and answers their ids. The organization with the fewest
-- open goes first, and within it the receiver with the fewest. Half of an organization's places are
-- kept for receivers with nothing open, and p_reserve of p_room for organizations with nothing open.
CREATE OR REPLACE FUNCTION grant_deliveries(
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

CALL pin_plans('grant_deliveries');
