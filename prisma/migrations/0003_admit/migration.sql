-- Admission. It is one statement, so that no lock is held while an API process is slow or frozen.

-- By the primary key alone. Being volatile, it also sees what its own statement has written.
CREATE FUNCTION find_signature(p_id text) RETURNS SETOF signatures
LANGUAGE plpgsql ROWS 1 AS $$
BEGIN
  RETURN QUERY SELECT * FROM signatures WHERE id = p_id;
END $$;

-- The first signature in a lane, from a position on, that has not expired.
CREATE FUNCTION first_waiting(p_lane_id integer, p_from bigint) RETURNS backlog
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_entry backlog;
BEGIN
  SELECT * INTO v_entry FROM backlog
  WHERE lane_id = p_lane_id AND position >= p_from AND expires_at > v_now
  ORDER BY position LIMIT 1;
  RETURN v_entry;
END $$;

CREATE FUNCTION has_worker(p_signer signers) RETURNS boolean
LANGUAGE sql AS $$ SELECT (p_signer.worker_seen_at > queue_now() - interval '5 seconds') IS TRUE $$;

-- A signer gives out slots unless it is paused, down, or has no worker to do the work.
CREATE FUNCTION is_starting(p_signer signers) RETURNS boolean
LANGUAGE sql AS $$
  SELECT NOT p_signer.paused AND p_signer.probe_at IS NULL AND has_worker(p_signer)
$$;

-- Seconds until the signature at a position should be done. Null where that cannot be known.
CREATE FUNCTION estimated_wait(p_lane_id integer, p_position bigint) RETURNS integer
LANGUAGE plpgsql STRICT AS $$
DECLARE
  v_lane lanes;
  v_signer signers;
  v_own bigint;
  v_others bigint;
BEGIN
  SELECT * INTO v_lane FROM lanes WHERE id = p_lane_id;
  SELECT * INTO v_signer FROM signers WHERE name = v_lane.signer;
  IF NOT is_starting(v_signer) THEN RETURN NULL; END IF;

  v_own := greatest(0, least(v_lane.waiting, p_position - v_lane.head + 1));
  -- Each neighbour takes one turn for each of ours; bulk also waits for all that is interactive.
  SELECT coalesce(sum(CASE WHEN priority = v_lane.priority THEN least(waiting, v_own)
                           WHEN priority = 'interactive' AND v_own > 0 THEN waiting END), 0)
  INTO v_others FROM lanes WHERE signer = v_lane.signer AND backlogged AND id <> p_lane_id;

  RETURN ceil(v_signer.call_seconds * (1 + (v_own + v_others)
    / CASE v_lane.priority WHEN 'bulk' THEN v_signer.bulk_slots ELSE v_signer.capacity END));
END $$;

-- Refuses unless the lane can take so many more. Answers how many already wait, over all signers.
CREATE FUNCTION check_room(p_request jsonb, p_count integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_waiting integer := 0;
  v_lane lanes;
BEGIN
  IF p_count = 0 THEN RETURN 0; END IF;
  PERFORM FROM signers WHERE name = p_request ->> 'signer' AND probe_at IS NOT NULL;
  IF FOUND THEN PERFORM refuse('signer-down'); END IF;

  FOR v_lane IN
    SELECT * FROM lanes
    WHERE organization_id = p_request ->> 'organizationId'
      AND priority = (p_request ->> 'priority')::priority AND waiting > 0
  LOOP
    v_waiting := v_waiting + v_lane.waiting;
    IF v_lane.signer = p_request ->> 'signer'
      AND (first_waiting(v_lane.id, v_lane.head)).accepted_at
        < queue_now() - make_interval(secs => (p_request ->> 'maxAgeSeconds')::integer)
    THEN
      PERFORM refuse('backlog-age');
    END IF;
  END LOOP;

  IF v_waiting + p_count > (p_request ->> 'quota')::integer THEN
    PERFORM refuse('backlog-quota');
  END IF;
  RETURN v_waiting;
END $$;

-- Commits one request whole or not at all: content, idempotency record, signatures and their
-- places. `Admission` in libs/signatures describes p_request.
CREATE FUNCTION admit(p_request jsonb, p_ciphertexts bytea[])
RETURNS TABLE (
  "signatureIds" text[], admitted integer, "waitingBefore" integer, paused boolean,
  "admittedAt" timestamptz
)
LANGUAGE plpgsql AS $$
DECLARE
  v_organization_id text := p_request ->> 'organizationId';
  v_workspace_id text := p_request ->> 'workspaceId';
  v_signer text := p_request ->> 'signer';
  v_priority priority := p_request ->> 'priority';
  v_batch_id text := p_request ->> 'batchId';
  v_token text := p_request ->> 'slotToken';
  v_document jsonb;
  v_existing record;
  v_lane lanes;
  v_new_ids text[] := '{}';
  v_unreferenced integer := 0;
  v_stored integer := 0;
  v_expires_at timestamptz;
BEGIN
  PERFORM claim_idempotency_key(p_request -> 'idempotency',
    coalesce(v_batch_id, p_request #>> '{documents,0,id}'));

  -- A first look, without the lock, spares a full lane the writing of the bytes.
  SELECT count(*) INTO v_unreferenced FROM jsonb_array_elements(p_request -> 'documents') d
  WHERE NOT d ? 'reference';
  IF v_token IS NULL THEN PERFORM check_room(p_request, v_unreferenced); END IF;

  -- In id order, so that two requests that share uploads cannot deadlock.
  FOR v_document IN
    SELECT d FROM jsonb_array_elements(p_request -> 'documents') d WHERE d ? 'blobId'
    ORDER BY d ->> 'blobId'
  LOOP
    IF v_document ? 'sealedKey' THEN
      PERFORM store_blob(v_document ->> 'blobId', decode(v_document ->> 'sealedKey', 'base64'),
        p_ciphertexts[(v_document ->> 'ciphertextNumber')::integer]);
    ELSE
      PERFORM retain_blob(v_document ->> 'blobId');
    END IF;
  END LOOP;

  -- Held until the commit: positions become visible in the order that they were given out.
  PERFORM pg_advisory_xact_lock(hashtextextended(v_organization_id, 0));
  "admittedAt" := queue_now();
  v_expires_at := "admittedAt" + make_interval(secs => (p_request ->> 'expiresInSeconds')::integer);
  "signatureIds" := '{}';

  IF v_token IS NULL THEN
    SELECT * INTO v_lane FROM lanes
    WHERE organization_id = v_organization_id AND priority = v_priority AND signer = v_signer;
    IF NOT FOUND THEN
      INSERT INTO lanes (organization_id, priority, signer, turn)
      VALUES (v_organization_id, v_priority, v_signer, 0) RETURNING * INTO v_lane;
    END IF;
  END IF;

  FOR v_document IN SELECT jsonb_array_elements(p_request -> 'documents') LOOP
    IF v_document ? 'reference' THEN
      SELECT id, request_digest INTO v_existing FROM signatures
      WHERE reference_key = v_workspace_id || (v_document ->> 'reference');
      IF FOUND THEN
        IF v_existing.request_digest <> v_document ->> 'requestDigest' THEN
          PERFORM refuse('reference-taken', jsonb_build_object(
            'signatureId', v_existing.id, 'reference', v_document ->> 'reference'));
        END IF;
        PERFORM release_blob(v_document ->> 'blobId');
        "signatureIds" := "signatureIds" || v_existing.id;
        CONTINUE;
      END IF;
    END IF;

    v_stored := v_stored + 1;
    v_new_ids := v_new_ids || (v_document ->> 'id');
    "signatureIds" := "signatureIds" || (v_document ->> 'id');
    INSERT INTO signatures (
      id, organization_id, workspace_id, api_key_id, credential_id, batch_id, signer, priority,
      format, level, metadata, sealed_options, document_name, document_size, document_sha256,
      document_blob_id, reference, reference_key, request_digest, lane_id, position,
      created_at, expires_at, started_at
    ) VALUES (
      v_document ->> 'id', v_organization_id, v_workspace_id, p_request ->> 'apiKeyId',
      p_request ->> 'credentialId', v_batch_id, v_signer, v_priority,
      v_document ->> 'format', p_request ->> 'level', p_request -> 'metadata',
      decode(p_request ->> 'sealedOptions', 'base64'), v_document ->> 'name',
      (v_document ->> 'size')::integer, decode(v_document ->> 'sha256', 'hex'),
      v_document ->> 'blobId', v_document ->> 'reference',
      v_workspace_id || (v_document ->> 'reference'), v_document ->> 'requestDigest',
      v_lane.id, v_lane.tail + v_stored,
      "admittedAt", v_expires_at, CASE WHEN v_token IS NOT NULL THEN "admittedAt" END
    );
  END LOOP;
  admitted := v_stored;

  IF v_batch_id IS NOT NULL THEN
    INSERT INTO batches (id, workspace_id, signer, signature_ids, total, created_at, completed_at)
    VALUES (v_batch_id, v_workspace_id, v_signer, "signatureIds", admitted, "admittedAt",
      CASE WHEN admitted = 0 THEN "admittedAt" END);
    IF admitted = 0 THEN
      INSERT INTO events (workspace_id, type, subject_id)
      VALUES (v_workspace_id, 'signature_batch.completed', v_batch_id);
    END IF;
  ELSIF admitted = 0 THEN
    UPDATE idempotency_records SET resource_id = "signatureIds"[1]
    WHERE id = p_request #>> '{idempotency,id}';
  END IF;

  IF p_request ? 'callback' AND v_batch_id IS NULL AND admitted = 0 THEN
    PERFORM add_later_callback("signatureIds"[1], p_request #>> '{callback,url}',
      (p_request #>> '{callback,most}')::integer);
  ELSIF p_request ? 'callback' THEN
    INSERT INTO callbacks VALUES (coalesce(v_batch_id, v_new_ids[1]), p_request #>> '{callback,url}');
  END IF;

  SELECT s.paused INTO paused FROM signers s WHERE name = v_signer;
  "waitingBefore" := 0;

  IF admitted > 0 AND v_token IS NOT NULL THEN
    UPDATE slots
    SET state = 'granted', signature_id = v_new_ids[1], token = NULL,
        deadline = "admittedAt" + interval '3 seconds'
    WHERE signer = v_signer AND state = 'reserved' AND token = v_token;
    IF NOT FOUND THEN PERFORM refuse('signer-busy'); END IF;
  ELSIF admitted > 0 THEN
    "waitingBefore" := check_room(p_request, admitted);
    INSERT INTO backlog (lane_id, position, signature_id, credential_id, accepted_at, expires_at)
    SELECT v_lane.id, v_lane.tail + n, id, p_request ->> 'credentialId', "admittedAt", v_expires_at
    FROM unnest(v_new_ids) WITH ORDINALITY AS new (id, n);
    -- Last, because a grant that wants this lane waits from here until the commit.
    UPDATE lanes SET waiting = waiting + admitted, backlogged = true, tail = tail + admitted
    WHERE id = v_lane.id;
  END IF;
  RETURN NEXT;
END $$;
