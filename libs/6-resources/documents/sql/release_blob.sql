-- Drops one reference to a blob. The last one deletes it, and queues its bucket object for
-- deletion.
CREATE OR REPLACE FUNCTION release_blob(p_id text) RETURNS void
LANGUAGE plpgsql STRICT AS $$
DECLARE
  v_left integer;
  v_object_size integer;
  v_size integer;
  v_organization_id text;
BEGIN
  UPDATE blobs SET reference_count = reference_count - 1 WHERE id = p_id
  RETURNING reference_count, object_size INTO v_left, v_object_size;
  IF v_left = 0 THEN
    DELETE FROM blobs WHERE id = p_id
    RETURNING organization_id, coalesce(object_size, octet_length(ciphertext))
    INTO v_organization_id, v_size;
    PERFORM count_storage(v_organization_id, -v_size);
    IF v_object_size IS NOT NULL THEN
      INSERT INTO loose_objects (id, size, doomed, sweep_at)
      VALUES (p_id, v_object_size, true, queue_now());
    END IF;
  END IF;
END $$;
