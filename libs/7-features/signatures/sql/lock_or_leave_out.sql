-- Locks the organizations in p_terms without waiting, and returns the requests of those that it
-- could lock. The other requests give up the idempotency keys that they have just claimed. Keys come
-- first because every statement takes them before an organization's lock.
CREATE OR REPLACE FUNCTION lock_or_leave_out(p_requests jsonb, p_terms jsonb) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
  v_busy text[] := ARRAY(
    SELECT id FROM jsonb_object_keys(p_terms) id
    WHERE NOT pg_try_advisory_xact_lock(organization_lock(id)));
BEGIN
  IF v_busy = '{}' THEN RETURN p_requests; END IF;
  DELETE FROM idempotency_records WHERE id = ANY (ARRAY(
    SELECT request #>> '{idempotency,id}' FROM jsonb_array_elements(p_requests) request
    WHERE request ->> 'organizationId' = ANY (v_busy)));
  RETURN to_jsonb(ARRAY(
    SELECT request FROM jsonb_array_elements(p_requests) request
    WHERE request ->> 'organizationId' <> ALL (v_busy)));
END $$;
