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

-- Takes an object in the bucket off the list of loose ones, unless the sweep came first.
CREATE FUNCTION adopt_object(p_id text) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_size integer;
BEGIN
  DELETE FROM loose_objects WHERE id = p_id AND NOT doomed RETURNING size INTO v_size;
  -- As for any lost race, the client is told to retry.
  IF NOT FOUND THEN RAISE serialization_failure USING MESSAGE = 'object-swept'; END IF;
  RETURN v_size;
END $$;

-- Leases objects to delete. Once this has committed, adopt_object takes none of them.
CREATE FUNCTION doom_objects(p_limit integer, p_lease_seconds integer) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
BEGIN
  RETURN QUERY
  UPDATE loose_objects SET doomed = true, sweep_at = v_now + make_interval(secs => p_lease_seconds)
  WHERE id = ANY (ARRAY(
    SELECT id FROM loose_objects WHERE sweep_at <= v_now
    ORDER BY sweep_at LIMIT p_limit FOR UPDATE SKIP LOCKED
  )) RETURNING id;
END $$;

-- `BlobParameters` in libs/documents makes both arguments. A blob with no ciphertext is in the bucket.
CREATE FUNCTION store_blobs(p_blobs jsonb, p_ciphertexts bytea[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF p_blobs = '[]' THEN RETURN; END IF;
  INSERT INTO blobs (id, sealed_key, ciphertext, object_size)
  SELECT id, decode("sealedKey", 'hex'), p_ciphertexts[ciphertext],
    CASE WHEN ciphertext IS NULL THEN adopt_object(id) END
  FROM jsonb_to_recordset(p_blobs) AS blob (id text, "sealedKey" text, ciphertext integer);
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

-- A second claim of one key waits here until the first has committed or rolled back. They go in
-- id order, so that two statements cannot deadlock.
CREATE FUNCTION claim_idempotency_keys(p_claims jsonb) RETURNS void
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
