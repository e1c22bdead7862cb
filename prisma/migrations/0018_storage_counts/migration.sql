-- What each organization stores, for its `storage-bytes` quota.

CREATE TABLE storage_counts (
  organization_id text,
  shard serial,
  bytes bigint NOT NULL,
  PRIMARY KEY (organization_id, shard)
) WITH (fillfactor = 20);

ALTER TABLE blobs ADD COLUMN organization_id text;

UPDATE blobs SET organization_id = owners.organization_id
FROM (
  SELECT unnest(ARRAY[document_blob_id, result_blob_id, image_blob_id]) AS id, organization_id
  FROM signatures WHERE erased_at IS NULL
  UNION
  SELECT blob_id, organization_id FROM documents JOIN workspaces ON workspaces.id = workspace_id
) owners
WHERE blobs.id = owners.id;

INSERT INTO storage_counts (organization_id, bytes)
SELECT organization_id, sum(bytes) FROM (
  SELECT organization_id, coalesce(object_size, octet_length(ciphertext)) AS bytes
  FROM blobs WHERE organization_id IS NOT NULL
  UNION ALL
  SELECT organization_id, octet_length(metadata::text) FROM signatures WHERE metadata <> '{}'
  UNION ALL
  SELECT organization_id, octet_length(sealed_report)
  FROM verifications JOIN workspaces ON workspaces.id = workspace_id WHERE sealed_report IS NOT NULL
) stored
GROUP BY organization_id;
