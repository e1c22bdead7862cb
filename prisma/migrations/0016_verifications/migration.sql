CREATE TABLE verifications (
  id text PRIMARY KEY,
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE,
  verdict text NOT NULL,
  document_name text,
  document_size integer NOT NULL,
  document_sha256 bytea NOT NULL,
  sealed_report bytea,
  created_at timestamptz(3) NOT NULL
);
CREATE INDEX ON verifications (workspace_id, created_at);

CREATE TABLE verification_counts (
  organization_id text,
  day date,
  verifications integer NOT NULL,
  PRIMARY KEY (organization_id, day)
) WITH (fillfactor = 70);
