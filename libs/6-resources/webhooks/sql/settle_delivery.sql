-- Records an attempt. The delivery is due again at p_retry_at, or at once if someone asked for an
-- attempt meanwhile. Otherwise it ends. Nothing changes if the token has lost its lease.
CREATE OR REPLACE FUNCTION settle_delivery(
  p_id text, p_token text, p_attempt jsonb, p_kept_attempts integer, p_ended_at timestamptz,
  p_retry_at timestamptz, p_failures integer, p_first_failed_at timestamptz
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_due_at timestamptz;
BEGIN
  PERFORM commit_without_waiting();
  SELECT CASE WHEN requested THEN queue_now() ELSE p_retry_at END INTO v_due_at
  FROM deliveries WHERE id = p_id FOR NO KEY UPDATE;
  IF NOT release_work('delivery', p_id, p_token, v_due_at) THEN RETURN; END IF;
  UPDATE deliveries
  SET status = CASE WHEN v_due_at IS NOT NULL THEN 'pending'
      WHEN p_attempt ->> 'error' IS NULL THEN 'delivered' ELSE 'failed' END::delivery_status,
    ended_at = CASE WHEN v_due_at IS NULL THEN p_ended_at END,
    failures = p_failures, first_failed_at = p_first_failed_at,
    attempts = CASE WHEN jsonb_array_length(attempts) < p_kept_attempts THEN attempts
      ELSE attempts - 0 END || jsonb_build_array(p_attempt)
  WHERE id = p_id;
END $$;

CALL pin_plans('settle_delivery');
