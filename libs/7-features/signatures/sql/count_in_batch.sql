-- Adds ended members to a batch's counts. The last one completes the batch and records its event.
CREATE OR REPLACE FUNCTION count_in_batch(p_id text, p_done bigint, p_failed bigint, p_now timestamptz)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_batch record;
BEGIN
  UPDATE batches
  SET done = done + p_done, failed = failed + p_failed,
      completed_at = CASE WHEN done + failed + p_done + p_failed = total
        THEN greatest(p_now, created_at) END
  WHERE id = p_id RETURNING workspace_id, completed_at, event_sent_early INTO v_batch;
  IF v_batch.completed_at IS NOT NULL AND NOT v_batch.event_sent_early THEN
    INSERT INTO events (workspace_id, type, subject_id)
    VALUES (v_batch.workspace_id, 'signature_batch.completed', p_id);
  END IF;
END $$;
