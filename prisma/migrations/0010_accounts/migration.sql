ALTER TABLE organizations ADD deleted_at timestamptz(3);
CREATE INDEX ON organizations (created_at);
CREATE INDEX ON organizations (deleted_at);

ALTER TABLE workspaces
  ADD default_template_id text,
  ADD retention_days integer NOT NULL DEFAULT 30,
  ADD trusted_roots text[] DEFAULT ARRAY[]::text[],
  ADD sealed_callback_secret bytea,
  ADD deleted_at timestamptz(3);
CREATE INDEX ON workspaces (deleted_at);

ALTER TABLE api_keys
  DROP secret_hash,
  ADD secret_hint text NOT NULL DEFAULT '',
  ADD old_secret_expires_at timestamptz(3),
  ADD deleted_at timestamptz(3);
ALTER TABLE api_keys ALTER secret_hint DROP DEFAULT;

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
