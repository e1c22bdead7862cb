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

-- Every document of some requests, in the order sent.
CREATE FUNCTION documents_of(p_requests jsonb) RETURNS TABLE (request jsonb, document jsonb)
LANGUAGE sql IMMUTABLE AS $$
  SELECT request, document
  FROM jsonb_array_elements(p_requests) request, jsonb_array_elements(request -> 'documents') document
$$;

-- The documents that repeat a reference, each with the id of the signature that holds it, which may
-- be an earlier document's. Their own content is let go.
CREATE FUNCTION settle_repeats(p_requests jsonb) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
  v_holders jsonb := '{}';
  v_each record;
BEGIN
  FOR v_each IN
    SELECT document, coalesce(held.id, first_value(document ->> 'id') OVER same) AS holder,
      coalesce(held.request_digest, first_value(document ->> 'requestDigest') OVER same) AS digest
    FROM (
      SELECT document, (request ->> 'workspaceId') || (document ->> 'reference') AS key,
        row_number() OVER () AS number
      FROM documents_of(p_requests) WHERE document ? 'reference'
    ) referenced
    LEFT JOIN LATERAL (
      SELECT id, request_digest FROM signatures WHERE reference_key = key LIMIT 1
    ) held ON true
    WINDOW same AS (PARTITION BY key ORDER BY number)
  LOOP
    CONTINUE WHEN v_each.holder = v_each.document ->> 'id';
    IF v_each.digest <> v_each.document ->> 'requestDigest' THEN
      PERFORM refuse('reference-taken', jsonb_build_object(
        'signatureId', v_each.holder, 'reference', v_each.document ->> 'reference'));
    END IF;
    PERFORM release_blob(coalesce(v_each.document #>> '{blob,id}', v_each.document ->> 'blobId'));
    v_holders := v_holders || jsonb_build_object(v_each.document ->> 'id', v_each.holder);
  END LOOP;
  RETURN v_holders;
END $$;

-- What a request has besides its signatures: batch, image, callback. p_ids answer its documents.
CREATE FUNCTION record_request(p_request jsonb, p_ids text[], p_admitted integer, p_now timestamptz)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_batch_id text := p_request ->> 'batchId';
  v_image_id text := p_request #>> '{image,id}';
  v_url text := p_request #>> '{callback,url}';
BEGIN
  IF v_batch_id IS NOT NULL THEN
    INSERT INTO batches (id, workspace_id, signer, signature_ids, total, created_at, completed_at)
    VALUES (v_batch_id, p_request ->> 'workspaceId', p_request ->> 'signer', p_ids, p_admitted, p_now,
      CASE WHEN p_admitted = 0 THEN p_now END);
    IF p_admitted = 0 THEN
      INSERT INTO events (workspace_id, type, subject_id)
      VALUES (p_request ->> 'workspaceId', 'signature_batch.completed', v_batch_id);
    END IF;
  ELSIF p_admitted = 0 THEN
    UPDATE idempotency_records SET resource_id = p_ids[1] WHERE id = p_request #>> '{idempotency,id}';
  END IF;

  -- One blob serves all of the request's signatures. Those that are reused have their own.
  IF v_image_id IS NOT NULL THEN
    UPDATE blobs SET reference_count = reference_count
      + (SELECT count(*) FROM signatures WHERE id = ANY (p_ids) AND image_blob_id = v_image_id)
    WHERE id = v_image_id;
    PERFORM release_blob(v_image_id);
  END IF;

  IF v_url IS NOT NULL AND v_batch_id IS NULL AND p_admitted = 0 THEN
    PERFORM add_later_callback(p_ids[1], v_url, (p_request #>> '{callback,most}')::integer);
  ELSIF v_url IS NOT NULL THEN
    INSERT INTO callbacks VALUES (coalesce(v_batch_id, p_ids[1]), v_url);
  END IF;
END $$;

-- Commits some requests of one lane, all or none: content, idempotency records, signatures and
-- their places. Answers a row for each. `Admission` in libs/signatures describes a request.
CREATE FUNCTION admit(p_requests jsonb, p_ciphertexts bytea[])
RETURNS TABLE (
  "signatureIds" text[], admitted integer, "waitingBefore" integer, paused boolean,
  "admittedAt" timestamptz
)
LANGUAGE plpgsql AS $$
DECLARE
  v_first jsonb := p_requests -> 0;
  v_organization_id text := v_first ->> 'organizationId';
  v_signer text := v_first ->> 'signer';
  v_priority priority := v_first ->> 'priority';
  v_token text := v_first ->> 'slotToken';
  v_count integer;
  v_referenced integer;
  v_upload_ids text[];
  v_holders jsonb := '{}';
  v_lane lanes;
  v_request jsonb;
  v_id text;
BEGIN
  PERFORM claim_idempotency_keys(jsonb_path_query_array(p_requests, '$[*].idempotency'));
  SELECT count(*), count(document -> 'reference'),
    array_agg(document ->> 'blobId') FILTER (WHERE document ? 'blobId')
  INTO v_count, v_referenced, v_upload_ids FROM documents_of(p_requests);

  -- A first look, without the lock, spares a full lane the writing of the bytes.
  IF v_token IS NULL THEN PERFORM check_room(v_first, v_count - v_referenced); END IF;
  PERFORM store_blobs(jsonb_path_query_array(p_requests, '$[*].documents[*].blob')
    || jsonb_path_query_array(p_requests, '$[*].image'), p_ciphertexts);
  IF v_upload_ids IS NOT NULL THEN
    -- In id order, so that two requests that share uploads cannot deadlock.
    PERFORM retain_blob(id) FROM (SELECT unnest(v_upload_ids) AS id ORDER BY 1) uploads;
  END IF;

  -- Held until the commit: positions become visible in the order that they were given out.
  PERFORM pg_advisory_xact_lock(hashtextextended(v_organization_id, 0));
  "admittedAt" := queue_now();
  IF v_referenced > 0 THEN v_holders := settle_repeats(p_requests); END IF;

  IF v_token IS NULL THEN
    SELECT * INTO v_lane FROM lanes
    WHERE organization_id = v_organization_id AND priority = v_priority AND signer = v_signer;
    IF NOT FOUND THEN
      INSERT INTO lanes (organization_id, priority, signer, turn)
      VALUES (v_organization_id, v_priority, v_signer, 0) RETURNING * INTO v_lane;
    END IF;
  END IF;

  SELECT s.paused INTO paused FROM signers s WHERE name = v_signer;
  v_count := v_count - jsonb_array_length(jsonb_path_query_array(v_holders, '$.*'));
  "waitingBefore" := CASE WHEN v_token IS NULL THEN check_room(v_first, v_count) ELSE 0 END;

  WITH stored AS (
    INSERT INTO signatures (
      id, organization_id, workspace_id, api_key_id, credential_id, batch_id, signer, priority,
      format, level, metadata, sealed_options, image_blob_id, traceparent,
      document_name, document_size, document_sha256, document_blob_id,
      reference, reference_key, request_digest, lane_id, position, created_at, expires_at, started_at
    )
    SELECT d.id, v_organization_id, r."workspaceId", r."apiKeyId", r."credentialId", r."batchId",
      v_signer, v_priority, d.format, r.level, r.metadata, decode(r."sealedOptions", 'base64'),
      CASE d.format WHEN 'pades' THEN r.image ->> 'id' END, r.traceparent,
      d.name, d.size, decode(d.sha256, 'hex'), coalesce(d.blob ->> 'id', d."blobId"),
      d.reference, r."workspaceId" || d.reference, d."requestDigest",
      v_lane.id, v_lane.tail + row_number() OVER (),
      "admittedAt", "admittedAt" + make_interval(secs => r."expiresInSeconds"),
      CASE WHEN v_token IS NOT NULL THEN "admittedAt" END
    FROM jsonb_to_recordset(p_requests) AS r (
      "workspaceId" text, "apiKeyId" text, "credentialId" text, "batchId" text, level text,
      metadata jsonb, "sealedOptions" text, image jsonb, traceparent text,
      "expiresInSeconds" integer, documents jsonb
    ), jsonb_to_recordset(r.documents) AS d (
      id text, format text, name text, size integer, sha256 text, blob jsonb, "blobId" text,
      reference text, "requestDigest" text
    )
    WHERE NOT v_holders ? d.id
    RETURNING lane_id, position, id, credential_id, created_at, expires_at
  )
  INSERT INTO backlog (lane_id, position, signature_id, credential_id, accepted_at, expires_at)
  SELECT * FROM stored WHERE lane_id IS NOT NULL;

  FOR v_place IN 0..jsonb_array_length(p_requests) - 1 LOOP
    v_request := p_requests -> v_place;
    "signatureIds" := '{}';
    admitted := 0;
    FOR v_number IN 0..jsonb_array_length(v_request -> 'documents') - 1 LOOP
      v_id := v_request #>> ARRAY['documents', v_number::text, 'id'];
      "signatureIds" := array_append("signatureIds", coalesce(v_holders ->> v_id, v_id));
      admitted := admitted + (NOT v_holders ? v_id)::integer;
    END LOOP;
    IF admitted = 0 OR v_request ?| '{batchId,image,callback}' THEN
      PERFORM record_request(v_request, "signatureIds", admitted, "admittedAt");
    END IF;
    RETURN NEXT;
    "waitingBefore" := "waitingBefore" + admitted;
  END LOOP;

  IF v_count > 0 AND v_token IS NOT NULL THEN
    UPDATE slots
    SET state = 'granted', signature_id = v_id, token = NULL,
        deadline = "admittedAt" + interval '3 seconds'
    WHERE signer = v_signer AND state = 'reserved' AND token = v_token;
    IF NOT FOUND THEN PERFORM refuse('signer-busy'); END IF;
  ELSIF v_count > 0 THEN
    -- Last, because a grant that wants this lane waits from here until the commit.
    UPDATE lanes SET waiting = waiting + v_count, backlogged = true, tail = tail + v_count
    WHERE id = v_lane.id;
  END IF;
END $$;
