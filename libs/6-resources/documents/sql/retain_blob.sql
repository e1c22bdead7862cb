CREATE OR REPLACE FUNCTION retain_blob(p_id text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE blobs SET reference_count = reference_count + 1 WHERE id = p_id;
  IF NOT FOUND THEN PERFORM refuse('content-gone'); END IF;
END $$;
