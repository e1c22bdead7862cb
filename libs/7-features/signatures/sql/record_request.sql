-- Stores the parts of a request other than its signatures: batch and callback. p_ids holds
-- the signature id of each of its documents.
CREATE OR REPLACE FUNCTION record_request(p_request jsonb, p_ids text[], p_admitted integer, p_now timestamptz)
RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_batch_id text := p_request ->> 'batchId';
  v_url text := p_request #>> '{callback,url}';
BEGIN
  IF v_batch_id IS NOT NULL THEN
    INSERT INTO batches (id, workspace_id, signer, signature_ids, total, reused, created_at)
    VALUES (v_batch_id, p_request ->> 'workspaceId', p_request ->> 'signer', p_ids,
      cardinality(p_ids), cardinality(p_ids) - p_admitted, p_now);
  ELSIF p_admitted = 0 THEN
    UPDATE idempotency_records SET resource_id = p_ids[1] WHERE id = p_request #>> '{idempotency,id}';
  END IF;

  IF v_url IS NOT NULL AND v_batch_id IS NULL AND p_admitted = 0 THEN
    PERFORM add_later_callback(p_ids[1], v_url, (p_request #>> '{callback,most}')::integer);
  ELSIF v_url IS NOT NULL THEN
    INSERT INTO callbacks VALUES (coalesce(v_batch_id, p_ids[1]), v_url);
  END IF;
END $$;
