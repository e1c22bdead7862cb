-- Makes reused signatures members of the new batches. One that has ended is counted now; one that
-- is waiting is counted when it ends. p_holders is the result of settle_repeats.
-- The caller must not wait for any lock after this, because signatures that end meanwhile wait for
-- its commit.
CREATE OR REPLACE FUNCTION count_reused(p_requests jsonb, p_holders jsonb, p_now timestamptz)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_batch_ids text[];
  v_ids text[];
  v_batch record;
BEGIN
  SELECT array_agg(request ->> 'batchId'), array_agg(p_holders ->> (document ->> 'id'))
  INTO v_batch_ids, v_ids FROM documents_of(p_requests)
  WHERE request ? 'batchId' AND p_holders ? (document ->> 'id');
  IF v_ids IS NULL THEN RETURN; END IF;

  PERFORM pg_advisory_xact_lock(members_lock(credential_id)) FROM (
    SELECT DISTINCT s.credential_id FROM unnest(v_ids) reused, find_signature(reused) s
    WHERE s.status = 'WAIT_SIGN' ORDER BY 1
  ) waiting;

  FOR v_batch IN
    -- Both use one snapshot, so that no member is both counted and awaited.
    WITH members AS MATERIALIZED (
      SELECT m.*,
        (SELECT coalesce(error ->> 'name', status::text) FROM signatures WHERE id = m.signature_id)
          AS outcome
      FROM unnest(v_ids, v_batch_ids) m (signature_id, batch_id)
    ), awaited AS (
      INSERT INTO awaited_members (signature_id, batch_id, times)
      SELECT signature_id, batch_id, count(*) FROM members WHERE outcome = 'WAIT_SIGN' GROUP BY 1, 2
    )
    SELECT batch_id AS id, array_agg(outcome) AS outcomes
    FROM members WHERE outcome <> 'WAIT_SIGN' GROUP BY 1
  LOOP
    PERFORM count_in_batch(v_batch.id, v_batch.outcomes, p_now);
  END LOOP;
END $$;
