-- Gives each image that `admit` has just stored a reference for each new signature that has it.
-- An image that none has is deleted: a reused signature keeps its own.
CREATE OR REPLACE FUNCTION count_image_uses(p_images jsonb, p_requests jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_uses jsonb;
  v_id text;
BEGIN
  SELECT jsonb_object_agg(image_blob_id, uses) INTO v_uses FROM (
    SELECT image_blob_id, count(*) AS uses FROM signatures
    WHERE id = ANY (ARRAY(SELECT document ->> 'id' FROM documents_of(p_requests)))
    GROUP BY 1
  ) used WHERE image_blob_id IS NOT NULL;
  FOR v_id IN SELECT jsonb_array_elements(p_images) ->> 'id' LOOP
    IF v_uses ? v_id THEN
      UPDATE blobs SET reference_count = (v_uses ->> v_id)::integer WHERE id = v_id;
    ELSE
      PERFORM release_blob(v_id);
    END IF;
  END LOOP;
END $$;
