-- Ending signatures. Every outcome passes through end_signatures, once.

CREATE FUNCTION release_slots(p_signer text, p_numbers integer[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE slots
  SET state = 'free', signature_id = NULL, priority = NULL, token = NULL, deadline = NULL,
      stalled = false
  WHERE signer = p_signer AND number = ANY (p_numbers);
END $$;

CREATE FUNCTION count_in_batch(p_id text, p_done bigint, p_failed bigint, p_now timestamptz)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_batch record;
BEGIN
  UPDATE batches
  SET done = done + p_done, failed = failed + p_failed,
      completed_at = CASE WHEN done + failed + p_done + p_failed = total THEN p_now END
  WHERE id = p_id RETURNING workspace_id, completed_at INTO v_batch;
  IF v_batch.completed_at IS NOT NULL THEN
    INSERT INTO events (workspace_id, type, subject_id)
    VALUES (v_batch.workspace_id, 'signature_batch.completed', p_id);
  END IF;
END $$;

-- For the metrics: a signature may end in any process, and just before that dies. It never waits:
-- if every shard is in use, it adds one. So shards are as few as connections.
CREATE FUNCTION count_outcomes(p_signer text, p_outcome text, p_count bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE outcome_counts SET total = total + p_count
  WHERE signer = p_signer AND outcome = p_outcome AND shard = (
    SELECT shard FROM outcome_counts WHERE signer = p_signer AND outcome = p_outcome
    LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED);
  IF NOT FOUND THEN
    INSERT INTO outcome_counts (signer, outcome, total) VALUES (p_signer, p_outcome, p_count);
  END IF;
END $$;

CREATE TYPE ended_signature AS (
  id text, organization_id text, workspace_id text, batch_id text, image_blob_id text, signer text,
  outcome text
);

-- Results, events, batch counts and usage. The caller has taken the signatures out of backlog or
-- slot. p_outcomes holds, by signature id, either `error` or `blob`, `size` and `sha256`.
-- Rows that signatures share are locked kind by kind and in id order, so no two calls can deadlock.
CREATE FUNCTION end_signatures(p_outcomes jsonb, p_ciphertexts bytea[]) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_ids text[] := ARRAY(SELECT jsonb_object_keys(p_outcomes));
  v_ended ended_signature[];
  v_has_images boolean;
  v_has_batches boolean;
BEGIN
  PERFORM store_blobs(jsonb_path_query_array(p_outcomes, '$.*.blob'), p_ciphertexts);
  WITH ended AS (
    UPDATE signatures
    SET completed_at = v_now, sealed_options = NULL,
      (status, error, reference_key, result_blob_id, result_size, result_sha256) = (
        SELECT CASE WHEN o.error IS NULL THEN 'DONE' ELSE 'ERROR' END::signature_status, o.error,
          CASE WHEN o.error IS NULL THEN reference_key END, blob ->> 'id', size, decode(sha256, 'hex')
        FROM jsonb_to_record(p_outcomes -> id) AS o (error jsonb, blob jsonb, size integer, sha256 text)
      )
    WHERE id = ANY (v_ids) AND completed_at IS NULL
    RETURNING id, organization_id, workspace_id, batch_id, image_blob_id, signer,
      coalesce(error ->> 'name', 'DONE') AS outcome
  ), told AS (
    INSERT INTO events (workspace_id, type, subject_id)
    SELECT workspace_id,
      CASE outcome WHEN 'DONE' THEN 'signature.completed' ELSE 'signature.failed' END, id
    FROM ended
  )
  SELECT coalesce(array_agg(ended::ended_signature), '{}'), count(image_blob_id) > 0, count(batch_id) > 0
  INTO v_ended, v_has_images, v_has_batches FROM ended;
  IF cardinality(v_ended) < cardinality(v_ids) THEN RAISE 'A signature has ended already.'; END IF;

  IF v_has_images THEN
    UPDATE signatures SET image_blob_id = NULL WHERE id = ANY (v_ids) AND image_blob_id IS NOT NULL;
    PERFORM release_blob(image_blob_id) FROM (SELECT image_blob_id FROM unnest(v_ended) ORDER BY 1) i;
  END IF;
  IF v_has_batches THEN
    PERFORM count_in_batch(batch_id, done, total - done, v_now) FROM (
      SELECT batch_id, count(*) AS total, count(*) FILTER (WHERE outcome = 'DONE') AS done
      FROM unnest(v_ended) WHERE batch_id IS NOT NULL GROUP BY 1 ORDER BY 1
    ) counts;
  END IF;
  INSERT INTO usage_counts AS u (organization_id, day, shard, signatures)
  SELECT organization_id, (v_now AT TIME ZONE 'UTC')::date, pg_backend_pid() % 16, count(*)
  FROM unnest(v_ended) WHERE outcome = 'DONE' GROUP BY 1 ORDER BY 1
  ON CONFLICT (organization_id, day, shard) DO UPDATE SET signatures = u.signatures + excluded.signatures;
  PERFORM count_outcomes(signer, outcome, count(*)) FROM unnest(v_ended) GROUP BY signer, outcome;
END $$;

CREATE FUNCTION fail_signatures(p_ids text[], p_error jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM end_signatures(jsonb_object_agg(id, jsonb_build_object('error', p_error)), '{}')
  FROM unnest(p_ids) id;
END $$;

-- A worker's outcomes, by token. Answers the tokens that still held a slot: the rest change nothing.
CREATE FUNCTION finish(p_signer text, p_outcomes jsonb, p_ciphertexts bytea[]) RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
  v_held record;
BEGIN
  SELECT array_agg(number) AS numbers, array_agg(token) AS tokens,
    jsonb_object_agg(signature_id, p_outcomes -> token) AS outcomes
  INTO v_held FROM (
    SELECT * FROM slots WHERE signer = p_signer AND p_outcomes ? token ORDER BY number FOR NO KEY UPDATE
  ) held;
  PERFORM release_slots(p_signer, v_held.numbers), end_signatures(v_held.outcomes, p_ciphertexts);
  RETURN coalesce(v_held.tokens, '{}');
END $$;

-- Takes those of the signatures that wait for a slot out of their lanes, and answers them.
CREATE FUNCTION withdraw(p_ids text[]) RETURNS text[]
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT leave_backlog(array_agg(lane_id), array_agg(position), false) FROM signatures
    WHERE id = ANY (p_ids));
END $$;

-- Ends those of a signer's signatures that wait for a slot, and answers them.
CREATE FUNCTION end_unstarted(p_signer text, p_ids text[], p_error jsonb) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
  v_ids text[];
BEGIN
  PERFORM lock_signer(p_signer);
  v_ids := withdraw(p_ids);
  PERFORM fail_signatures(v_ids, p_error);
  RETURN QUERY SELECT id FROM unnest(p_ids) id WHERE id = ANY (v_ids);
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
