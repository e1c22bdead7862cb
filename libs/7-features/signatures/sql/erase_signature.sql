-- Erases an ended signature's content. A blob that has other references stays until they go too.
CREATE OR REPLACE FUNCTION erase_signature(p_id text) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_signature signatures;
BEGIN
  SELECT * INTO v_signature FROM signatures
  -- IS TRUE hides the condition from the partial index, which forces the primary key.
  WHERE id = p_id AND (completed_at IS NOT NULL AND erased_at IS NULL) IS TRUE FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN; END IF;
  UPDATE signatures
  SET erased_at = queue_now(), document_name = NULL, metadata = '{}', document_blob_id = NULL,
      result_blob_id = NULL, encrypted_options = NULL, image_blob_id = NULL, retryable_until = NULL,
      -- The reason for a rejection may quote the document.
      error = CASE WHEN error ->> 'name' = 'DOCUMENT_REJECTED'
        THEN error || '{"message": "The document was rejected, and has since been erased."}'
        ELSE error END
  WHERE id = p_id;
  PERFORM release_blob(v_signature.document_blob_id), release_blob(v_signature.result_blob_id),
    release_blob(v_signature.image_blob_id);
END $$;
