CREATE TABLE sso_settings (
  organization_id text PRIMARY KEY REFERENCES organizations (id) ON DELETE CASCADE ON UPDATE CASCADE,
  revision text NOT NULL,
  issuer text NOT NULL,
  client_id text NOT NULL,
  encrypted_client_secret bytea NOT NULL,
  domains text[],
  default_role member_role NOT NULL,
  required boolean NOT NULL,
  approved boolean NOT NULL
);

CREATE TABLE sso_identities (
  organization_id text NOT NULL REFERENCES organizations (id) ON DELETE CASCADE ON UPDATE CASCADE,
  issuer text NOT NULL,
  subject text NOT NULL,
  client_id text NOT NULL,
  email text NOT NULL,
  member_id text UNIQUE REFERENCES members (id) ON DELETE SET NULL ON UPDATE CASCADE,
  PRIMARY KEY (organization_id, issuer, subject)
);

CREATE TABLE removed_members (
  organization_id text NOT NULL REFERENCES organizations (id) ON DELETE CASCADE ON UPDATE CASCADE,
  email text NOT NULL,
  PRIMARY KEY (organization_id, email)
);

INSERT INTO removed_members
SELECT DISTINCT organization_id, changes ->> 'email' FROM audit_events WHERE action = 'member.removed';

ALTER TABLE links ADD by_operator boolean NOT NULL DEFAULT false;
UPDATE links SET by_operator = true WHERE issuer_id IS NULL;
