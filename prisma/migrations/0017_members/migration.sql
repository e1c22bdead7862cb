CREATE TYPE member_role AS ENUM ('owner', 'admin', 'member');
CREATE TYPE link_kind AS ENUM ('invitation', 'reset', 'signIn');

CREATE TABLE members (
  id text PRIMARY KEY,
  organization_id text NOT NULL REFERENCES organizations ON DELETE CASCADE ON UPDATE CASCADE,
  email text NOT NULL,
  name text NOT NULL,
  role member_role NOT NULL,
  password_hash text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  last_sign_in_at timestamptz(3)
);
CREATE UNIQUE INDEX members_organization_id_email_key ON members (organization_id, email);
CREATE INDEX ON members (password_hash);

CREATE TABLE sessions (
  hash text PRIMARY KEY,
  member_id text NOT NULL REFERENCES members ON DELETE CASCADE ON UPDATE CASCADE,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX ON sessions (member_id);

CREATE TABLE links (
  id text PRIMARY KEY,
  hash text NOT NULL,
  organization_id text NOT NULL REFERENCES organizations ON DELETE CASCADE ON UPDATE CASCADE,
  kind link_kind NOT NULL,
  email text NOT NULL,
  role member_role NOT NULL,
  issuer_id text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  expires_at timestamptz(3) NOT NULL
);
CREATE UNIQUE INDEX links_hash_key ON links (hash);
CREATE UNIQUE INDEX links_organization_id_email_key ON links (organization_id, email);
