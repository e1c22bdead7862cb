-- Commits an upload and claims its idempotency key. It is a single statement, so that the
-- organization's lock is not held while an API process is slow or frozen.
CREATE OR REPLACE FUNCTION store_document(
  p_document jsonb, p_blob jsonb, p_claims jsonb, p_quota bigint, p_ciphertexts bytea[]
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_organization_id text := p_blob ->> 'organizationId';
BEGIN
  PERFORM claim_idempotency_keys(p_claims);
  -- An early check without the lock avoids writing the content when the quota is already used up.
  PERFORM check_storage(v_organization_id, p_quota, (p_blob ->> 'size')::bigint);
  PERFORM store_blobs(jsonb_build_array(p_blob), p_ciphertexts);
  INSERT INTO documents (id, workspace_id, name, size, sha256, created_at, blob_id)
  SELECT id, "workspaceId", name, size, decode(sha256, 'hex'), "createdAt", p_blob ->> 'id'
  FROM jsonb_to_record(p_document)
    AS d (id text, "workspaceId" text, name text, size integer, sha256 text, "createdAt" timestamptz);
  PERFORM lock_organization(v_organization_id);
  PERFORM check_storage(v_organization_id, p_quota);
END $$;
