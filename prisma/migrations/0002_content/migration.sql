-- Small steps that the queue's statements are made of.

-- Rolls the whole statement back. Database.query turns it into a StatementRefused.
CREATE FUNCTION refuse(p_reason text, p_facts jsonb DEFAULT '{}') RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION USING ERRCODE = 'QG000', MESSAGE = p_reason, DETAIL = p_facts::text;
END $$;

-- The one clock of the queue, whichever machine asks.
CREATE FUNCTION queue_now() RETURNS timestamptz
LANGUAGE sql AS $$ SELECT date_trunc('milliseconds', clock_timestamp()) $$;

-- For steps that are simply made again if a crash loses them.
CREATE FUNCTION commit_without_waiting() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('synchronous_commit', 'off', true);
END $$;

-- Without a ciphertext, it adopts the loose object of that id, unless the sweep came first.
CREATE FUNCTION store_blob(p_id text, p_sealed_key bytea, p_ciphertext bytea) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_object_size integer;
BEGIN
  IF p_ciphertext IS NULL THEN
    DELETE FROM loose_objects WHERE id = p_id AND NOT doomed RETURNING size INTO v_object_size;
    -- As for any lost race, the client is told to retry.
    IF NOT FOUND THEN RAISE serialization_failure USING MESSAGE = 'object-swept'; END IF;
  END IF;
  INSERT INTO blobs (id, sealed_key, ciphertext, object_size)
  VALUES (p_id, p_sealed_key, p_ciphertext, v_object_size);
END $$;

CREATE FUNCTION retain_blob(p_id text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE blobs SET reference_count = reference_count + 1 WHERE id = p_id;
  IF NOT FOUND THEN PERFORM refuse('content-gone'); END IF;
END $$;

CREATE FUNCTION release_blob(p_id text) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
  v_left integer;
  v_object_size integer;
BEGIN
  UPDATE blobs SET reference_count = reference_count - 1 WHERE id = p_id
  RETURNING reference_count, object_size INTO v_left, v_object_size;
  IF v_left = 0 THEN
    DELETE FROM blobs WHERE id = p_id;
    IF v_object_size IS NOT NULL THEN
      INSERT INTO loose_objects (id, size, doomed, sweep_at)
      VALUES (p_id, v_object_size, true, queue_now());
    END IF;
  END IF;
END $$;

-- A second claim of one key waits here until the first has committed or rolled back.
CREATE FUNCTION claim_idempotency_key(p_claim jsonb, p_resource_id text) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
  INSERT INTO idempotency_records AS r (id, fingerprint, resource_id, open_until, expires_at)
  VALUES (
    p_claim ->> 'id',
    p_claim ->> 'fingerprint',
    p_resource_id,
    queue_now() + make_interval(secs => (p_claim ->> 'openSeconds')::float),
    queue_now() + make_interval(secs => (p_claim ->> 'keepSeconds')::float)
  )
  ON CONFLICT (id) DO UPDATE
  SET fingerprint = excluded.fingerprint, resource_id = excluded.resource_id, memo = NULL,
      open_until = excluded.open_until, expires_at = excluded.expires_at
  WHERE r.expires_at <= queue_now();
  IF NOT FOUND THEN PERFORM refuse('idempotency-key-taken'); END IF;
END $$;

-- How long a provider's trouble will keep a credential's signatures waiting. Null: until it is renewed.
CREATE FUNCTION held_seconds(p_credential_id text) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_credential record;
BEGIN
  SELECT pin_state, setbacks, held_until INTO v_credential FROM credentials
  WHERE id = p_credential_id;
  RETURN CASE
    WHEN v_credential.pin_state = 'wrong' THEN NULL
    WHEN v_credential.setbacks > 0
      THEN greatest(0, ceil(extract(epoch FROM v_credential.held_until - queue_now())))
    ELSE 0
  END;
END $$;
