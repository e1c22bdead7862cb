-- Content is encrypted in chunks, and lies in one of three stores unless it fits in its own row.

CREATE TYPE content_place AS ENUM ('postgres', 'folder', 'bucket');

ALTER TABLE blobs
  ADD encoding smallint NOT NULL DEFAULT 1,
  ADD store content_place,
  ADD size integer NOT NULL DEFAULT 0,
  ADD segments integer NOT NULL DEFAULT 1;
UPDATE blobs SET size = coalesce(object_size, octet_length(ciphertext)),
  store = CASE WHEN object_size IS NOT NULL THEN 'bucket'::content_place END;
ALTER TABLE blobs DROP object_size, ALTER encoding SET DEFAULT 2;
CREATE INDEX ON blobs (store) WHERE store IS NOT NULL;

CREATE TABLE content_segments (
  blob_id text,
  number integer,
  ciphertext bytea NOT NULL,
  PRIMARY KEY (blob_id, number)
);
-- Ciphertext does not compress, and an uncompressed value can be read in part.
ALTER TABLE content_segments ALTER ciphertext SET STORAGE EXTERNAL;

ALTER TABLE loose_objects
  DROP size,
  ADD store content_place NOT NULL DEFAULT 'bucket',
  ADD segments integer NOT NULL DEFAULT 1;
ALTER TABLE loose_objects ALTER store DROP DEFAULT, ALTER segments DROP DEFAULT;
DROP INDEX loose_objects_sweep_at_idx;
CREATE INDEX ON loose_objects (store, sweep_at);
