CREATE TABLE templates (
  id text PRIMARY KEY,
  workspace_id text NOT NULL,
  name text NOT NULL,
  options jsonb NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE INDEX ON templates (workspace_id, created_at);
