-- Commits a group of requests for one lane, all or none: their content, idempotency records,
-- signatures and backlog entries. Returns a row for each request. `Admission` in admission-store.ts
-- describes a request.
-- It is a single statement, so that no lock is held while an API process is slow or frozen.
CREATE OR REPLACE FUNCTION admit(p_requests jsonb, p_ciphertexts bytea[], p_grant_seconds integer)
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
  v_costly_ids jsonb := jsonb_path_query_array(p_requests, '$[*].costlyIds[*]');
  v_count integer;
  v_referenced integer;
  v_upload_ids text[];
  v_holders jsonb := '{}';
  v_lane lanes;
  v_request jsonb;
  v_id text;
BEGIN
  PERFORM claim_idempotency_keys(jsonb_path_query_array(p_requests, '$[*].idempotency'));
  IF v_first ? 'retry' THEN v_holders := claim_retry(v_first); END IF;
  SELECT count(*), count(coalesce(document -> 'reference', document -> 'existingId')),
    array_agg(document ->> 'blobId') FILTER (WHERE document ? 'blobId')
  INTO v_count, v_referenced, v_upload_ids FROM documents_of(p_requests);

  -- An early check without the lock avoids writing the content when the lane is already full.
  IF v_token IS NULL THEN PERFORM check_room(p_requests, v_count - v_referenced); END IF;
  PERFORM store_blobs(jsonb_path_query_array(p_requests, '$[*].documents[*].blob')
    || jsonb_path_query_array(p_requests, '$[*].image')
    || jsonb_path_query_array(p_requests, '$[*].ownImages[*]'), p_ciphertexts);
  IF v_upload_ids IS NOT NULL THEN
    -- In id order, so that two requests that share uploads cannot deadlock.
    PERFORM retain_blob(id) FROM (SELECT unnest(v_upload_ids) AS id ORDER BY 1) uploads;
  END IF;

  -- The lock is held until the commit, so positions become visible in the order they were assigned.
  PERFORM lock_organization(v_organization_id);
  "admittedAt" := queue_now();
  IF v_referenced > 0 THEN v_holders := v_holders || settle_repeats(p_requests); END IF;
  v_count := v_count - jsonb_array_length(jsonb_path_query_array(v_holders, '$.*'));

  IF v_count > 0 AND v_token IS NULL THEN
    SELECT * INTO v_lane FROM lanes
    WHERE organization_id = v_organization_id AND priority = v_priority AND signer = v_signer;
    IF NOT FOUND THEN
      INSERT INTO lanes (organization_id, priority, signer, turn)
      VALUES (v_organization_id, v_priority, v_signer, 0) RETURNING * INTO v_lane;
    END IF;
  END IF;

  SELECT s.paused INTO paused FROM signers s WHERE name = v_signer;
  "waitingBefore" := CASE WHEN v_token IS NULL THEN check_room(p_requests, v_count) ELSE 0 END;

  WITH stored AS (
    INSERT INTO signatures (
      id, organization_id, workspace_id, api_key_id, credential_id, batch_id, signer, priority,
      format, packaging, level, metadata, encrypted_options, image_blob_id, traceparent, retry_of,
      document_name, document_size, document_sha256, document_digest, document_blob_id,
      reference, reference_key, request_digest, lane_id, position, created_at, expires_at, started_at
    )
    SELECT d.id, v_organization_id, r."workspaceId", r."apiKeyId", r."credentialId", r."batchId",
      v_signer, v_priority, d.format, d.packaging, r.level, coalesce(d.metadata, r.metadata),
      decode(CASE WHEN d.own IS NULL THEN r."encryptedOptions" ELSE d.own ->> 'encryptedOptions' END,
        'base64'),
      -- Only a document whose content is stored can have the image drawn on it.
      CASE WHEN coalesce(d.blob ->> 'id', d."blobId") IS NULL THEN NULL
        WHEN d.own IS NULL THEN r.image ->> 'id' ELSE d.own ->> 'imageId' END,
      r.traceparent, d."retryOf" ->> 'id',
      d.name, d.size, decode(d.sha256, 'hex'), decode(d.digest, 'hex'),
      coalesce(d.blob ->> 'id', d."blobId"),
      d.reference, r."workspaceId" || d.reference, d."requestDigest",
      v_lane.id, v_lane.tail + row_number() OVER (),
      "admittedAt", "admittedAt" + make_interval(secs => r."expiresInSeconds"),
      CASE WHEN v_token IS NOT NULL THEN "admittedAt" END
    FROM jsonb_to_recordset(p_requests) AS r (
      "workspaceId" text, "apiKeyId" text, "credentialId" text, "batchId" text, level text,
      metadata jsonb, "encryptedOptions" text, image jsonb, traceparent text,
      "expiresInSeconds" integer, documents jsonb
    ), jsonb_to_recordset(r.documents) AS d (
      id text, format text, packaging text, name text, size integer, sha256 text, digest text,
      blob jsonb,
      "blobId" text, reference text, "requestDigest" text, metadata jsonb, "retryOf" jsonb,
      own jsonb
    )
    WHERE NOT v_holders ? d.id
    RETURNING lane_id, position, id, credential_id, created_at, expires_at
  )
  INSERT INTO backlog
    (lane_id, position, signature_id, credential_id, accepted_at, expires_at, costly)
  SELECT *, v_costly_ids ? id FROM stored WHERE lane_id IS NOT NULL;

  FOR v_place IN 0..jsonb_array_length(p_requests) - 1 LOOP
    v_request := p_requests -> v_place;
    "signatureIds" := '{}';
    admitted := 0;
    FOR v_number IN 0..jsonb_array_length(v_request -> 'documents') - 1 LOOP
      v_id := v_request #>> ARRAY['documents', v_number::text, 'id'];
      "signatureIds" := array_append("signatureIds", coalesce(v_holders ->> v_id, v_id));
      admitted := admitted + (NOT v_holders ? v_id)::integer;
    END LOOP;
    IF admitted = 0 OR v_request ?| '{batchId,image,ownImages,callback}' THEN
      PERFORM record_request(v_request, "signatureIds", admitted, "admittedAt");
    END IF;
    IF v_request ? 'retry' THEN PERFORM record_retry(v_request, "signatureIds"); END IF;
    RETURN NEXT;
    "waitingBefore" := "waitingBefore" + admitted;
  END LOOP;

  IF v_count > 0 THEN
    INSERT INTO month_counts AS m VALUES (v_organization_id, month_of("admittedAt"), 0, v_count)
    ON CONFLICT (organization_id, month, shard) DO UPDATE SET signatures = m.signatures + v_count;
    IF v_first ? 'monthQuota' THEN
      IF used_in_month(v_organization_id, "admittedAt") > (v_first ->> 'monthQuota')::integer THEN
        PERFORM refuse('month-quota');
      END IF;
    END IF;
  END IF;
  -- The storage quota does not apply to a request that adds no content: one that only repeats
  -- references, or a retry, whose documents are already stored. A retry is always admitted alone.
  IF v_count > 0 AND NOT v_first ? 'retry' THEN
    PERFORM check_storage(v_organization_id, (v_first ->> 'storageQuota')::bigint);
  END IF;

  IF v_count > 0 AND v_token IS NOT NULL THEN
    UPDATE slots
    SET state = 'granted', signature_id = v_id, token = NULL,
        deadline = "admittedAt" + make_interval(secs => p_grant_seconds)
    WHERE signer = v_signer AND state = 'reserved' AND token = v_token;
    IF NOT FOUND THEN PERFORM refuse('signer-busy'); END IF;
  ELSIF v_count > 0 THEN
    -- Done late, because from here until the commit it blocks any grant that needs this lane.
    UPDATE lanes SET waiting = waiting + v_count, backlogged = true, tail = tail + v_count
    WHERE id = v_lane.id;
  END IF;
  -- This must stay the last step: see count_reused.
  IF v_holders <> '{}' THEN PERFORM count_reused(p_requests, v_holders, "admittedAt"); END IF;
END $$;

CALL pin_plans('admit');
