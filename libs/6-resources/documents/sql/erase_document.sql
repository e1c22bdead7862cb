CREATE OR REPLACE FUNCTION erase_document(p_id text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_blob_id text;
BEGIN
  SELECT blob_id INTO v_blob_id FROM documents WHERE id = p_id FOR NO KEY UPDATE;
  UPDATE documents SET name = NULL, blob_id = NULL WHERE id = p_id;
  PERFORM release_blob(v_blob_id);
END $$;
