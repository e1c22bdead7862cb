-- Wipes the options of expired signatures that can no longer be retried, and returns how many.
CREATE OR REPLACE FUNCTION wipe_old_options(p_limit integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_ids text[];
  v_image_ids text[];
BEGIN
  SELECT array_agg(id), array_agg(image_blob_id ORDER BY image_blob_id) INTO v_ids, v_image_ids FROM (
    SELECT id, image_blob_id FROM signatures WHERE retryable_until <= v_now
    ORDER BY retryable_until LIMIT p_limit FOR NO KEY UPDATE SKIP LOCKED
  ) old_rows;
  UPDATE signatures SET retryable_until = NULL, encrypted_options = NULL, image_blob_id = NULL
  WHERE id = ANY (v_ids);
  PERFORM release_blob(id) FROM unnest(v_image_ids) id;
  RETURN coalesce(cardinality(v_ids), 0);
END $$;

CALL pin_plans('wipe_old_options');
