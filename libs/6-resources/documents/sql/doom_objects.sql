-- Leases objects for deletion. Once this has committed, adopt_object refuses them.
CREATE OR REPLACE FUNCTION doom_objects(
  p_store content_place, p_limit integer, p_lease_seconds integer
) RETURNS SETOF loose_objects
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
BEGIN
  RETURN QUERY
  UPDATE loose_objects SET doomed = true, sweep_at = v_now + make_interval(secs => p_lease_seconds)
  WHERE id = ANY (ARRAY(
    SELECT id FROM loose_objects WHERE store = p_store AND sweep_at <= v_now
    ORDER BY sweep_at LIMIT p_limit FOR UPDATE SKIP LOCKED
  )) RETURNING *;
END $$;

CALL pin_plans('doom_objects');
