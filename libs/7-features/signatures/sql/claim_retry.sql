-- The first step in admitting a retry. It locks the expired signatures, and refuses if another
-- retry or an erasure has come since the caller read them. Answers, as settle_repeats does, the
-- documents that an earlier retry has already given a signature.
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
