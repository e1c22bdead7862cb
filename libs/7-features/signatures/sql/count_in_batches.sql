-- Counts signatures that have just ended in their own batches, and in those that reuse them.
-- A batch reuses a signature by its reference, or as the earlier retry of a member that it retries.
CREATE OR REPLACE FUNCTION count_in_batches(p_ended ended_signature[], p_now timestamptz)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_reusable text[] := ARRAY(
    SELECT id FROM unnest(p_ended) WHERE coalesce(reference, retry_of) IS NOT NULL);
  v_awaited awaited_members[];
BEGIN
  IF cardinality(v_reusable) > 0 THEN
    PERFORM pg_advisory_xact_lock_shared(members_lock(credential_id)) FROM (
      SELECT DISTINCT credential_id FROM unnest(p_ended) WHERE id = ANY (v_reusable) ORDER BY 1
    ) reusable;
    WITH awaited AS (
      DELETE FROM awaited_members a WHERE signature_id = ANY (v_reusable) RETURNING a
    )
    SELECT array_agg(a) INTO v_awaited FROM awaited;
  END IF;

  PERFORM count_in_batch(batch_id, outcomes, p_now) FROM (
    SELECT batch_id, array_agg(outcome) AS outcomes
    FROM (
      SELECT batch_id, 1 AS times, outcome FROM unnest(p_ended) WHERE batch_id IS NOT NULL
      UNION ALL
      SELECT a.batch_id, a.times, e.outcome
      FROM unnest(v_awaited) a JOIN unnest(p_ended) e ON e.id = a.signature_id
    ) members, generate_series(1, times) GROUP BY 1 ORDER BY 1
  ) counts;
END $$;
