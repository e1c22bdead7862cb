-- Drops references to a blob. The last one deletes it, and queues its object for deletion.
CREATE OR REPLACE FUNCTION release_blob(p_id text, p_references integer DEFAULT 1) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
  v_left integer;
  v_blob record;
BEGIN
  UPDATE blobs SET reference_count = reference_count - p_references WHERE id = p_id
  RETURNING reference_count INTO v_left;
  IF v_left = 0 THEN
    DELETE FROM blobs WHERE id = p_id RETURNING organization_id, size, store, segments INTO v_blob;
    PERFORM count_storage(v_blob.organization_id, -v_blob.size);
    IF v_blob.store IS NOT NULL THEN
      INSERT INTO loose_objects (id, store, segments, doomed, sweep_at)
      VALUES (p_id, v_blob.store, v_blob.segments, true, queue_now());
    END IF;
  END IF;
END $$;
