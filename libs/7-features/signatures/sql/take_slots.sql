-- Turns granted slots into leased ones. A duplicate job finds nothing to take. Neither does a job
-- that stayed in Redis, with no worker running, until both its grant and its signature had expired.
CREATE OR REPLACE FUNCTION take_slots(p_signer text, p_signature_ids text[], p_lease_seconds integer)
RETURNS TABLE (token text, costly boolean, signature signatures)
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
BEGIN
  PERFORM commit_without_waiting();
  RETURN QUERY
  UPDATE slots
  SET state = 'claimed', token = gen_random_uuid(),
      deadline = v_now + make_interval(secs => p_lease_seconds)
  WHERE signer = p_signer AND signature_id = ANY (p_signature_ids) AND state = 'granted'
    AND (deadline > v_now OR (SELECT expires_at FROM signatures WHERE id = signature_id) > v_now)
  RETURNING slots.token, costly_for IS NOT NULL,
    (SELECT s FROM signatures s WHERE id = signature_id);
END $$;

CALL pin_plans('take_slots');
