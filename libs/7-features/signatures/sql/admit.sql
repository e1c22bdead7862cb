-- Commits a group of requests for one signer and priority, all or none: their content, idempotency
-- records, signatures and backlog entries. Returns a row for each request. `Admission` in
-- admission.ts describes a request, and p_terms maps each organization to its `LaneTerms`.
-- Without p_lock_wait_ms, the requests are one organization's. With it, they may be of several, so
-- the statement must not wait for any of them: it leaves out those whose lock is held, and fails if
-- another lock takes longer than that.
-- It is a single statement, so that no lock is held while an API process is slow or frozen.
CREATE OR REPLACE FUNCTION admit(
  p_requests jsonb, p_terms jsonb, p_ciphertexts bytea[], p_grant_seconds integer,
  p_lock_wait_ms integer
)
RETURNS TABLE (
  "signatureIds" text[], admitted integer, "waitingBefore" integer, paused boolean,
  "admittedAt" timestamptz
)
LANGUAGE plpgsql AS $$
DECLARE
  v_first jsonb := p_requests -> 0;
  v_signer text := v_first ->> 'signer';
  v_priority priority := v_first ->> 'priority';
  v_token text := v_first ->> 'slotToken';
  v_costly_ids jsonb := jsonb_path_query_array(p_requests, '$[*].costlyIds[*]');
  v_organization_id text;
  v_count integer;
  v_referenced integer;
  v_upload_ids text[];
  v_images jsonb;
  v_holders jsonb := '{}';
  -- These four have an element for each organization that gets a new signature.
  v_organization_ids text[] := '{}';
  v_counts integer[] := '{}';
  v_lanes lanes[] := '{}';
  v_waiting integer[] := '{}';
  v_at integer;
  v_request jsonb;
  v_id text;
BEGIN
  IF p_lock_wait_ms IS NOT NULL THEN
    PERFORM set_config('lock_timeout', p_lock_wait_ms::text, true);
  END IF;
  PERFORM claim_idempotency_keys(jsonb_path_query_array(p_requests, '$[*].idempotency'));
  IF p_lock_wait_ms IS NOT NULL THEN p_requests := lock_or_leave_out(p_requests, p_terms); END IF;
  IF v_first ? 'retry' THEN v_holders := claim_retry(v_first); END IF;
  SELECT count(*), count(coalesce(document -> 'reference', document -> 'existingId')),
    array_agg(document ->> 'blobId') FILTER (WHERE document ? 'blobId')
  INTO v_count, v_referenced, v_upload_ids FROM documents_of(p_requests);

  -- An early check without the lock avoids writing the content when the lane is already full.
  IF v_token IS NULL AND p_lock_wait_ms IS NULL AND v_count > v_referenced THEN
    PERFORM check_room(p_terms -> (v_first ->> 'organizationId'), v_count - v_referenced);
  END IF;
  v_images := jsonb_path_query_array(p_requests, '$[*].image')
    || jsonb_path_query_array(p_requests, '$[*].ownImages[*]');
  PERFORM store_blobs(jsonb_path_query_array(p_requests, '$[*].documents[*].blob') || v_images,
    p_ciphertexts);
  IF v_upload_ids IS NOT NULL THEN
    -- In id order, so that two requests that share uploads cannot deadlock.
    PERFORM retain_blob(id) FROM (SELECT unnest(v_upload_ids) AS id ORDER BY 1) uploads;
  END IF;

  -- The lock is held until the commit, so positions become visible in the order they were assigned.
  IF p_lock_wait_ms IS NULL THEN PERFORM lock_organization(v_first ->> 'organizationId'); END IF;
  "admittedAt" := queue_now();
  IF v_referenced > 0 THEN v_holders := v_holders || settle_repeats(p_requests); END IF;

  SELECT s.paused INTO paused FROM signers s WHERE name = v_signer;
  FOR v_organization_id, v_count IN
    SELECT request ->> 'organizationId', count(*) FROM documents_of(p_requests)
    WHERE NOT v_holders ? (document ->> 'id') GROUP BY 1
  LOOP
    v_organization_ids := v_organization_ids || v_organization_id;
    v_counts := v_counts || v_count;
    CONTINUE WHEN v_token IS NOT NULL;
    v_waiting := v_waiting || check_room(p_terms -> v_organization_id, v_count);
    v_lanes := v_lanes || lane_of(v_organization_id, v_priority, v_signer);
  END LOOP;

  WITH stored AS (
    INSERT INTO signatures (
      id, organization_id, workspace_id, api_key_id, credential_id, batch_id, signer, priority,
      format, packaging, level, metadata, encrypted_options, image_blob_id, traceparent, retry_of,
      document_name, document_size, document_sha256, document_digest, document_blob_id,
      reference, reference_key, request_digest, lane_id, position, created_at, expires_at, started_at
    )
    SELECT d.id, r."organizationId", r."workspaceId", r."apiKeyId", r."credentialId", r."batchId",
      v_signer, v_priority, d.format, d.packaging, r.level, coalesce(d.metadata, r.metadata),
      decode(CASE WHEN d.own IS NULL THEN r."encryptedOptions" ELSE d.own ->> 'encryptedOptions' END,
        'base64'),
      -- Only a document whose content is stored can have the image drawn on it.
      CASE WHEN coalesce(d.blob ->> 'id', d."blobId") IS NULL THEN NULL
        WHEN d.own IS NULL THEN r."imageId" ELSE d.own ->> 'imageId' END,
      r.traceparent, d."retryOf" ->> 'id',
      d.name, d.size, decode(d.sha256, 'hex'), decode(d.digest, 'hex'),
      coalesce(d.blob ->> 'id', d."blobId"),
      d.reference, r."workspaceId" || d.reference, d."requestDigest",
      v_lanes[at].id,
      v_lanes[at].tail + row_number() OVER (PARTITION BY at ORDER BY r.ordinality, d.ordinality),
      "admittedAt", "admittedAt" + make_interval(secs => r."expiresInSeconds"),
      CASE WHEN v_token IS NOT NULL THEN "admittedAt" END
    FROM ROWS FROM (jsonb_to_recordset(p_requests) AS (
      "organizationId" text, "workspaceId" text, "apiKeyId" text, "credentialId" text,
      "batchId" text, level text, metadata jsonb, "encryptedOptions" text, "imageId" text,
      traceparent text, "expiresInSeconds" integer, documents jsonb
    )) WITH ORDINALITY r,
    array_position(v_organization_ids, r."organizationId") at,
    ROWS FROM (jsonb_to_recordset(r.documents) AS (
      id text, format text, packaging text, name text, size integer, sha256 text, digest text,
      blob jsonb, "blobId" text, reference text, "requestDigest" text, metadata jsonb,
      "retryOf" jsonb, own jsonb
    )) WITH ORDINALITY d
    WHERE NOT v_holders ? d.id
    RETURNING lane_id, position, id, credential_id, created_at, expires_at
  )
  INSERT INTO backlog
    (lane_id, position, signature_id, credential_id, accepted_at, expires_at, costly)
  SELECT *, v_costly_ids ? id FROM stored WHERE lane_id IS NOT NULL;
  IF v_images <> '[]' THEN PERFORM count_image_uses(v_images, p_requests); END IF;

  FOR v_place IN 0..jsonb_array_length(p_requests) - 1 LOOP
    v_request := p_requests -> v_place;
    "signatureIds" := '{}';
    admitted := 0;
    FOR v_number IN 0..jsonb_array_length(v_request -> 'documents') - 1 LOOP
      v_id := v_request #>> ARRAY['documents', v_number::text, 'id'];
      "signatureIds" := array_append("signatureIds", coalesce(v_holders ->> v_id, v_id));
      admitted := admitted + (NOT v_holders ? v_id)::integer;
    END LOOP;
    IF admitted = 0 OR v_request ?| '{batchId,callback}' THEN
      PERFORM record_request(v_request, "signatureIds", admitted, "admittedAt");
    END IF;
    IF v_request ? 'retry' THEN PERFORM record_retry(v_request, "signatureIds"); END IF;
    v_at := array_position(v_organization_ids, v_request ->> 'organizationId');
    "waitingBefore" := coalesce(v_waiting[v_at], 0);
    IF admitted > 0 THEN v_waiting[v_at] := "waitingBefore" + admitted; END IF;
    RETURN NEXT;
  END LOOP;

  INSERT INTO month_counts AS m
  SELECT id, month_of("admittedAt"), 0, added FROM unnest(v_organization_ids, v_counts) new (id, added)
  ON CONFLICT (organization_id, month, shard) DO UPDATE SET signatures = m.signatures + excluded.signatures;
  FOREACH v_organization_id IN ARRAY v_organization_ids LOOP
    IF p_terms -> v_organization_id ? 'monthQuota' AND used_in_month(v_organization_id, "admittedAt")
      > (p_terms -> v_organization_id ->> 'monthQuota')::integer
    THEN
      PERFORM refuse('month-quota');
    END IF;
    -- The storage quota does not apply to a request that adds no content: one that only repeats
    -- references, or a retry, whose documents are already stored. A retry is always admitted alone.
    CONTINUE WHEN v_first ? 'retry';
    PERFORM check_storage(v_organization_id, (p_terms -> v_organization_id ->> 'storageQuota')::bigint);
  END LOOP;

  -- Done late, because from here until the commit it blocks any grant that needs these lanes.
  IF cardinality(v_lanes) > 1 THEN
    PERFORM lengthen_lanes_together(v_signer, ARRAY(SELECT id FROM unnest(v_lanes)), v_counts);
  ELSIF cardinality(v_lanes) = 1 THEN
    PERFORM lengthen_lanes(ARRAY[v_lanes[1].id], v_counts);
  ELSIF v_counts <> '{}' THEN
    UPDATE slots
    SET state = 'granted', signature_id = v_id, token = NULL,
        deadline = "admittedAt" + make_interval(secs => p_grant_seconds)
    WHERE signer = v_signer AND state = 'reserved' AND token = v_token;
    IF NOT FOUND THEN PERFORM refuse('signer-busy'); END IF;
  END IF;
  -- This must stay the last step: see count_reused.
  IF v_holders <> '{}' THEN PERFORM count_reused(p_requests, v_holders, "admittedAt"); END IF;
END $$;

CALL pin_plans('admit');
