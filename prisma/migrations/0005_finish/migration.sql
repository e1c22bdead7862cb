-- Ending a signature. Every outcome passes through end_signature, once.

CREATE FUNCTION free_slot(p_signer text, p_number integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE slots
  SET state = 'free', signature_id = NULL, priority = NULL, token = NULL, deadline = NULL
  WHERE signer = p_signer AND number = p_number;
END $$;

-- Outcome, batch count, usage and event. The caller has taken the signature out of backlog or slot.
CREATE FUNCTION end_signature(p_id text, p_error jsonb, p_result jsonb DEFAULT NULL) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_done boolean := p_error IS NULL;
  v_signature record;
  v_batch_ended boolean;
BEGIN
  UPDATE signatures
  SET status = CASE WHEN v_done THEN 'DONE' ELSE 'ERROR' END::signature_status,
      completed_at = v_now, error = p_error, sealed_options = NULL,
      reference_key = CASE WHEN v_done THEN reference_key END,
      result_blob_id = p_result ->> 'blobId', result_size = (p_result ->> 'size')::integer,
      result_sha256 = decode(p_result ->> 'sha256', 'hex')
  WHERE id = p_id AND completed_at IS NULL
  RETURNING organization_id, workspace_id, batch_id INTO STRICT v_signature;

  INSERT INTO events (workspace_id, type, subject_id) VALUES (v_signature.workspace_id,
    CASE WHEN v_done THEN 'signature.completed' ELSE 'signature.failed' END, p_id);

  IF v_signature.batch_id IS NOT NULL THEN
    UPDATE batches
    SET done = done + v_done::integer, failed = failed + (NOT v_done)::integer,
        completed_at = CASE WHEN done + failed + 1 = total THEN v_now END
    WHERE id = v_signature.batch_id RETURNING completed_at IS NOT NULL INTO v_batch_ended;
    IF v_batch_ended THEN
      INSERT INTO events (workspace_id, type, subject_id)
      VALUES (v_signature.workspace_id, 'signature_batch.completed', v_signature.batch_id);
    END IF;
  END IF;

  IF v_done THEN
    INSERT INTO usage_counts AS u (organization_id, day, shard, signatures)
    VALUES (v_signature.organization_id, (v_now AT TIME ZONE 'UTC')::date, pg_backend_pid() % 16, 1)
    ON CONFLICT (organization_id, day, shard) DO UPDATE SET signatures = u.signatures + 1;
  END IF;
END $$;

-- A worker's outcome. False, and nothing changes, if the worker no longer holds the slot.
CREATE FUNCTION finish(
  p_signer text, p_token text, p_error jsonb, p_result jsonb, p_sealed_key bytea, p_ciphertext bytea
) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_slot slots;
BEGIN
  SELECT * INTO v_slot FROM slots WHERE signer = p_signer AND token = p_token FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN false; END IF;
  IF p_error IS NULL THEN
    PERFORM store_blob(p_result ->> 'blobId', p_sealed_key, p_ciphertext);
  END IF;
  PERFORM free_slot(p_signer, v_slot.number);
  PERFORM end_signature(v_slot.signature_id, p_error, p_result);
  RETURN true;
END $$;

-- Ends those of a signer's signatures that wait for a slot, and answers them.
CREATE FUNCTION end_unstarted(p_signer text, p_ids text[], p_error jsonb) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
  v_id text;
  v_place record;
BEGIN
  PERFORM lock_signer(p_signer);
  FOREACH v_id IN ARRAY p_ids LOOP
    SELECT lane_id, position INTO v_place FROM signatures WHERE id = v_id;
    IF leave_backlog(v_place.lane_id, v_place.position, false) THEN
      PERFORM end_signature(v_id, p_error);
      RETURN NEXT v_id;
    END IF;
  END LOOP;
END $$;

-- The signatures that have waited past their expiry, oldest first.
CREATE FUNCTION overdue(p_limit integer) RETURNS TABLE (id text, signer text)
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
BEGIN
  RETURN QUERY
  SELECT b.signature_id, (SELECT l.signer FROM lanes l WHERE l.id = b.lane_id) FROM backlog b
  WHERE b.expires_at <= v_now ORDER BY b.expires_at LIMIT p_limit;
END $$;
