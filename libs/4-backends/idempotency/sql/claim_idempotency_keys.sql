-- A second claim of the same key waits here until the first has committed or rolled back. Claims
-- are inserted in id order, so that two statements cannot deadlock.
CREATE OR REPLACE FUNCTION claim_idempotency_keys(p_claims jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_claimed integer;
BEGIN
  IF p_claims = '[]' THEN RETURN; END IF;
  INSERT INTO idempotency_records AS r (id, fingerprint, resource_id, open_until, expires_at)
  SELECT id, fingerprint, "resourceId", v_now + make_interval(secs => "openSeconds"),
    v_now + make_interval(secs => "keepSeconds")
  FROM jsonb_to_recordset(p_claims)
    AS claim (id text, fingerprint text, "resourceId" text, "openSeconds" float, "keepSeconds" float)
  ORDER BY id
  ON CONFLICT (id) DO UPDATE
  SET fingerprint = excluded.fingerprint, resource_id = excluded.resource_id, memo = NULL,
      open_until = excluded.open_until, expires_at = excluded.expires_at
  WHERE r.expires_at <= v_now;
  GET DIAGNOSTICS v_claimed = ROW_COUNT;
  IF v_claimed < jsonb_array_length(p_claims) THEN PERFORM refuse('idempotency-key-taken'); END IF;
END $$;
