-- Adds ended members to a batch's counts. The last one completes the batch and records its event.
-- Each outcome is `DONE` or an error's name. A member is `RATE_LIMITED` only if it expired.
CREATE OR REPLACE FUNCTION count_in_batch(p_id text, p_outcomes text[], p_now timestamptz)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_ended integer := cardinality(p_outcomes);
  v_done integer := cardinality(array_positions(p_outcomes, 'DONE'));
  v_batch record;
BEGIN
  UPDATE batches
  SET done = done + v_done, failed = failed + v_ended - v_done,
      cancelled = cancelled + cardinality(array_positions(p_outcomes, 'CANCELLED')),
      expired = expired + cardinality(array_positions(p_outcomes, 'RATE_LIMITED')),
      completed_at = CASE WHEN done + failed + v_ended = total THEN greatest(p_now, created_at) END
  WHERE id = p_id RETURNING workspace_id, completed_at, event_sent_early INTO v_batch;
  IF v_batch.completed_at IS NOT NULL AND NOT v_batch.event_sent_early THEN
    INSERT INTO events (workspace_id, type, subject_id)
    VALUES (v_batch.workspace_id, 'signature_batch.completed', p_id);
  END IF;
END $$;
