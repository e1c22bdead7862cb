-- The first step in admitting a retry. Locks the expired signatures, and refuses if they have been
-- retried or erased since the caller read them. Returns the documents that already have a signature
-- from an earlier retry, in the same form as settle_repeats.
CREATE OR REPLACE FUNCTION claim_retry(p_request jsonb) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
  v_holders jsonb := '{}';
  v_document jsonb;
BEGIN
  FOR v_document IN
    SELECT document FROM jsonb_array_elements(p_request -> 'documents') document
    ORDER BY document #>> '{retryOf,id}'
  LOOP
    PERFORM FROM signatures
    WHERE id = v_document #>> '{retryOf,id}'
      AND retry_id IS NOT DISTINCT FROM v_document #>> '{retryOf,retryId}'
      AND (v_document ? 'existingId' OR erased_at IS NULL)
    FOR NO KEY UPDATE;
    IF NOT FOUND THEN PERFORM refuse('retry-overtaken'); END IF;
    IF v_document ? 'existingId' THEN
      v_holders := v_holders || jsonb_build_object(v_document ->> 'id', v_document -> 'existingId');
    END IF;
  END LOOP;

  IF (SELECT count(*) FROM batches WHERE retry_of = p_request #>> '{retry,of}')
    > (p_request #>> '{retry,earlierBatches}')::integer
  THEN
    PERFORM refuse('retry-overtaken');
  END IF;
  RETURN v_holders;
END $$;
