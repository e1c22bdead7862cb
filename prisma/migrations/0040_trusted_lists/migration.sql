ALTER TABLE workspaces ADD trusted_lists text[] DEFAULT ARRAY[]::text[];

CREATE TABLE trusted_lists (
  name text NOT NULL,
  territory text NOT NULL,
  sequence integer NOT NULL,
  next_update timestamptz(3),
  services integer NOT NULL,
  sha256 text NOT NULL,
  signer text NOT NULL,
  vouchers text[],
  links jsonb,
  content bytea NOT NULL,
  PRIMARY KEY (name, territory)
);
-- It is read in slices, and each slice of a compressed value would unpack all that lies before it.
ALTER TABLE trusted_lists ALTER content SET STORAGE EXTERNAL;

CREATE TABLE trusted_list_sources (
  name text NOT NULL,
  part text NOT NULL,
  url text NOT NULL,
  signers text[],
  territory text,
  etag text,
  last_modified text,
  error text,
  attempt integer NOT NULL DEFAULT 0,
  due_at timestamptz(3) NOT NULL,
  PRIMARY KEY (name, part)
);
