-- Ends signatures: stores their results, and records events, batch counts and usage. Every outcome
-- passes through here exactly once. The caller has already removed the signatures from their
-- backlog or slot.
-- p_outcomes maps each signature id to either `blob`, `size`, `sha256` and `certificate`, or
-- `error`. If an error comes with `kept`, the signature keeps those options and its image for a
-- retry.
-- Shared rows are locked table by table and in id order, so two calls cannot deadlock.
CREATE OR REPLACE FUNCTION end_signatures(p_outcomes jsonb, p_ciphertexts bytea[]) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_ids text[] := ARRAY(SELECT jsonb_object_keys(p_outcomes));
  v_ended ended_signature[];
  v_has_images boolean;
  v_has_batches boolean;
  v_has_failures boolean;
BEGIN
  PERFORM store_blobs(jsonb_path_query_array(p_outcomes, '$.*.blob'), p_ciphertexts);
  WITH ended AS (
    UPDATE signatures
    SET completed_at = v_now,
      (status, error, reference_key, result_blob_id, result_size, result_sha256, certificate,
        encrypted_options, retryable_until) = (
        SELECT CASE WHEN o.error IS NULL THEN 'DONE' ELSE 'ERROR' END::signature_status, o.error,
          CASE WHEN o.error IS NULL THEN reference_key END, blob ->> 'id', size, decode(sha256, 'hex'),
          o.certificate, decode(kept ->> 'options', 'base64'),
          v_now + make_interval(secs => (kept ->> 'seconds')::integer)
        FROM jsonb_to_record(p_outcomes -> id)
          AS o (error jsonb, blob jsonb, size integer, sha256 text, certificate jsonb, kept jsonb)
      )
    WHERE id = ANY (v_ids) AND completed_at IS NULL
    RETURNING id, organization_id, workspace_id, batch_id,
      CASE WHEN retryable_until IS NULL THEN image_blob_id END AS image_blob_id, signer,
      coalesce(error ->> 'name', 'DONE') AS outcome, credential_id, reference, retry_of
  ), told AS (
    INSERT INTO events (workspace_id, type, subject_id)
    SELECT workspace_id,
      CASE outcome WHEN 'DONE' THEN 'signature.completed' ELSE 'signature.failed' END, id
    FROM ended
  )
  SELECT coalesce(array_agg(ended::ended_signature), '{}'), count(image_blob_id) > 0,
    count(coalesce(batch_id, reference, retry_of)) > 0, bool_or(outcome <> 'DONE')
  INTO v_ended, v_has_images, v_has_batches, v_has_failures FROM ended;
  IF cardinality(v_ended) < cardinality(v_ids) THEN RAISE 'A signature has ended already.'; END IF;

  IF v_has_images THEN
    UPDATE signatures SET image_blob_id = NULL
    WHERE id = ANY (ARRAY(SELECT id FROM unnest(v_ended) WHERE image_blob_id IS NOT NULL));
    PERFORM release_blob(image_blob_id, uses)
    FROM (SELECT image_blob_id, count(*)::integer AS uses FROM unnest(v_ended) GROUP BY 1 ORDER BY 1) i;
  END IF;
  IF v_has_batches THEN PERFORM count_in_batches(v_ended, v_now); END IF;
  INSERT INTO usage_counts AS u (organization_id, day, shard, signatures)
  SELECT organization_id, (v_now AT TIME ZONE 'UTC')::date, pg_backend_pid() % 16, count(*)
  FROM unnest(v_ended) WHERE outcome = 'DONE' GROUP BY 1 ORDER BY 1
  ON CONFLICT (organization_id, day, shard) DO UPDATE SET signatures = u.signatures + excluded.signatures;
  IF v_has_failures THEN
    INSERT INTO month_counts AS m
    SELECT organization_id, month_of(created_at), 1 + pg_backend_pid() % 16, -count(*)
    FROM signatures WHERE id = ANY (v_ids) AND (status = 'ERROR') IS TRUE GROUP BY 1, 2 ORDER BY 1, 2
    ON CONFLICT (organization_id, month, shard) DO UPDATE SET signatures = m.signatures + excluded.signatures;
  END IF;
  PERFORM count_outcomes(signer, outcome, count(*)) FROM unnest(v_ended) GROUP BY signer, outcome;
END $$;
