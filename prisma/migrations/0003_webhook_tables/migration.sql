-- The outbox and its deliveries. prisma/schema says what each column means.

CREATE TABLE events (
  id bigserial PRIMARY KEY,
  workspace_id text NOT NULL,
  type text NOT NULL,
  subject_id text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  callbacks_only boolean NOT NULL DEFAULT false,
  drained_at timestamptz(3)
);
CREATE INDEX ON events (workspace_id, id) WHERE drained_at IS NULL;
CREATE INDEX ON events (drained_at) WHERE drained_at IS NOT NULL;

CREATE TABLE callbacks (
  subject_id text,
  url text,
  PRIMARY KEY (subject_id, url)
);

CREATE TABLE webhooks (
  id text PRIMARY KEY,
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE,
  url text NOT NULL,
  events text[],
  sealed_secrets bytea NOT NULL,
  disabled_reason text,
  failing_since timestamptz(3),
  created_at timestamptz(3) NOT NULL
);
CREATE INDEX ON webhooks (workspace_id, created_at);

CREATE TYPE delivery_state AS ENUM ('waiting', 'ready', 'granted', 'open', 'delivered', 'failed');

CREATE TABLE deliveries (
  id text PRIMARY KEY,
  organization_id text NOT NULL,
  workspace_id text NOT NULL REFERENCES workspaces ON DELETE RESTRICT ON UPDATE CASCADE,
  channel text NOT NULL,
  receiver text NOT NULL,
  callback_url text,
  event_id text NOT NULL,
  type text NOT NULL,
  subject_id text NOT NULL,
  state delivery_state NOT NULL DEFAULT 'ready',
  due_at timestamptz(3) NOT NULL,
  token text,
  requested boolean NOT NULL DEFAULT false,
  failures integer NOT NULL DEFAULT 0,
  first_failed_at timestamptz(3),
  attempts jsonb NOT NULL DEFAULT '[]',
  created_at timestamptz(3) NOT NULL
);
CREATE INDEX ON deliveries (organization_id, receiver, due_at) WHERE state = 'ready';
CREATE INDEX ON deliveries (state, due_at) WHERE state <> 'ready';
CREATE INDEX ON deliveries (workspace_id, channel, created_at);
CREATE INDEX ON deliveries (subject_id);
