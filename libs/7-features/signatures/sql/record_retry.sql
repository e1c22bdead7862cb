-- Links expired signatures to their replacements, p_ids, and copies their callbacks to those.
CREATE OR REPLACE FUNCTION record_retry(p_request jsonb, p_ids text[]) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_of text := p_request #>> '{retry,of}';
  v_batch_id text := p_request ->> 'batchId';
  -- After the event has been drained, a callback's URL is found in its delivery.
  v_urls text[] := ARRAY(
    SELECT url FROM callbacks WHERE subject_id = v_of
    UNION SELECT callback_url FROM deliveries WHERE subject_id = v_of AND callback_url IS NOT NULL);
BEGIN
  FOR v_number IN 1..cardinality(p_ids) LOOP
    UPDATE signatures SET retry_id = p_ids[v_number]
    WHERE id = p_request -> 'documents' -> (v_number - 1) #>> '{retryOf,id}';
  END LOOP;

  IF v_batch_id IS NULL THEN
    PERFORM add_later_callback(p_ids[1], url, (p_request #>> '{retry,mostCallbacks}')::integer)
    FROM unnest(v_urls) url;
  ELSE
    UPDATE batches SET retry_of = v_of WHERE id = v_batch_id;
    INSERT INTO callbacks SELECT v_batch_id, unnest(v_urls);
  END IF;
END $$;
