-- Extends the leases that these tokens still hold. It skips locked rows, so that it never waits.
CREATE OR REPLACE FUNCTION renew_work(p_kind text, p_ids text[], p_tokens text[], p_lease_seconds integer)
RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM commit_without_waiting();
  UPDATE leased_work SET due_at = queue_now() + make_interval(secs => p_lease_seconds)
  WHERE kind = p_kind AND id = ANY (ARRAY(
    SELECT id FROM leased_work WHERE id = ANY (p_ids) AND kind = p_kind AND token = ANY (p_tokens)
    FOR NO KEY UPDATE SKIP LOCKED
  ));
END $$;

CALL pin_plans('renew_work');
