-- Who may do what, and with which keys. prisma/schema says what each column means.

CREATE TYPE tier AS ENUM ('free', 'starter', 'team', 'platform');
CREATE TYPE key_role AS ENUM ('integration', 'admin');
CREATE TYPE priority AS ENUM ('interactive', 'bulk');
CREATE TYPE credential_kind AS ENUM ('pkcs12', 'pem', 'sandbox', 'csc', 'pkcs11');
CREATE TYPE pin_state AS ENUM ('untried', 'accepted', 'wrong');
CREATE TYPE member_role AS ENUM ('owner', 'admin', 'member');
CREATE TYPE link_kind AS ENUM ('invitation', 'reset', 'signIn');
CREATE TYPE master_key_state AS ENUM ('sealing', 'retiring', 'retired');

CREATE TABLE master_keys (
  id text PRIMARY KEY,
  state master_key_state NOT NULL DEFAULT 'sealing'
);

CREATE TABLE installation_secrets (
  name text PRIMARY KEY,
  sealed bytea NOT NULL
);

CREATE TABLE organizations (
  id text PRIMARY KEY,
  name text NOT NULL,
  tier tier NOT NULL,
  limits jsonb NOT NULL DEFAULT '{}',
  suspended boolean NOT NULL DEFAULT false,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  deleted_at timestamptz(3)
);
CREATE INDEX ON organizations (created_at);
CREATE INDEX ON organizations (deleted_at);

CREATE TABLE workspaces (
  id text PRIMARY KEY,
  organization_id text NOT NULL REFERENCES organizations ON DELETE RESTRICT ON UPDATE CASCADE,
  name text NOT NULL,
  default_credential_id text,
  default_template_id text,
  retention_days integer NOT NULL DEFAULT 30,
  trusted_roots text[] DEFAULT ARRAY[]::text[],
  sealed_callback_secret bytea,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  deleted_at timestamptz(3)
);
CREATE INDEX ON workspaces (organization_id);
CREATE INDEX ON workspaces (deleted_at);

CREATE TABLE api_keys (
  id text PRIMARY KEY,
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE,
  name text NOT NULL,
  role key_role NOT NULL,
  priority priority NOT NULL DEFAULT 'interactive',
  async_default boolean NOT NULL DEFAULT false,
  expires_seconds_default integer,
  secret_hint text NOT NULL,
  old_secret_expires_at timestamptz(3),
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  deleted_at timestamptz(3)
);
CREATE INDEX ON api_keys (workspace_id);

CREATE TABLE api_key_secrets (
  hash bytea PRIMARY KEY,
  api_key_id text NOT NULL REFERENCES api_keys ON DELETE CASCADE ON UPDATE CASCADE,
  expires_at timestamptz(3)
);
CREATE INDEX ON api_key_secrets (api_key_id);

CREATE TABLE audit_events (
  id text PRIMARY KEY,
  organization_id text NOT NULL REFERENCES organizations ON DELETE RESTRICT ON UPDATE CASCADE,
  workspace_id text,
  actor jsonb NOT NULL,
  action text NOT NULL,
  target_id text NOT NULL,
  changes jsonb NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX ON audit_events (organization_id, created_at);
CREATE INDEX ON audit_events (target_id, created_at);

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

CREATE TABLE credentials (
  id text PRIMARY KEY,
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE,
  kind credential_kind NOT NULL,
  signer text NOT NULL,
  subject text NOT NULL,
  not_after timestamptz(3) NOT NULL,
  requires_otp boolean NOT NULL,
  certificates bytea[],
  sealed_secret bytea NOT NULL,
  version integer NOT NULL DEFAULT 1,
  pin_state pin_state,
  setbacks integer NOT NULL DEFAULT 0,
  suspect boolean NOT NULL DEFAULT false,
  held_until timestamptz(3),
  rejected_codes integer NOT NULL DEFAULT 0,
  open_codes integer NOT NULL DEFAULT 0,
  open_codes_until timestamptz(3),
  locked_until timestamptz(3),
  next_warning_at timestamptz(3),
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX ON credentials (workspace_id, created_at);
CREATE INDEX ON credentials (next_warning_at);
CREATE INDEX ON credentials (signer, not_after);

CREATE TABLE pin_trials (
  signer text NOT NULL,
  fingerprint text NOT NULL,
  open_until timestamptz(3),
  PRIMARY KEY (signer, fingerprint)
);
