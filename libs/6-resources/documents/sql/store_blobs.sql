-- Stores blobs and counts their bytes. `BlobParameters` builds both arguments. A blob without a
-- ciphertext is in a store.
CREATE OR REPLACE FUNCTION store_blobs(p_blobs jsonb, p_ciphertexts bytea[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF p_blobs = '[]' THEN RETURN; END IF;
  INSERT INTO blobs (id, organization_id, encrypted_key, size, segments, ciphertext, store)
  SELECT id, "organizationId", decode("encryptedKey", 'hex'), size, segments,
    p_ciphertexts[ciphertext], CASE WHEN ciphertext IS NULL THEN adopt_object(id) END
  FROM jsonb_to_recordset(p_blobs) AS blob (
    id text, "organizationId" text, "encryptedKey" text, size integer, segments integer,
    ciphertext integer);
  PERFORM count_storage("organizationId", sum(size))
  FROM jsonb_to_recordset(p_blobs) AS blob ("organizationId" text, size integer)
  GROUP BY "organizationId";
END $$;
