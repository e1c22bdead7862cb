-- One schedule for deliveries, timestamp work and revocation checks. prisma/schema says what each
-- column means.

CREATE TYPE work_state AS ENUM ('waiting', 'ready', 'leased');

CREATE TABLE leased_work (
  id text,
  kind text,
  organization_id text NOT NULL,
  receiver text NOT NULL DEFAULT '',
  priority priority NOT NULL DEFAULT 'interactive',
  state work_state NOT NULL DEFAULT 'waiting',
  due_at timestamptz(3) NOT NULL,
  token text,
  PRIMARY KEY (id, kind)
);

CREATE TABLE work_turns (
  organization_id text,
  kind text,
  turn bigserial,
  quiet_at timestamptz(3),
  PRIMARY KEY (organization_id, kind)
);

-- The old workers have stopped, so what they held is due when its lease would have lapsed.
INSERT INTO leased_work (id, kind, organization_id, receiver, due_at)
SELECT id, 'delivery', organization_id, receiver, due_at FROM deliveries
WHERE state NOT IN ('delivered', 'failed');

INSERT INTO leased_work (id, kind, organization_id, priority, due_at)
SELECT signature_id, 'level', organization_id, priority, due_at FROM signed_values;

INSERT INTO leased_work (id, kind, organization_id, due_at)
SELECT c.id, 'revocation-check', w.organization_id, c.next_check_at
FROM credentials c JOIN workspaces w ON w.id = c.workspace_id WHERE c.next_check_at IS NOT NULL;

CREATE INDEX leased_work_due_idx ON leased_work (kind, due_at) WHERE state <> 'ready';
CREATE INDEX leased_work_ready_idx ON leased_work (kind, organization_id, receiver, priority, due_at)
  WHERE state = 'ready';
CREATE INDEX leased_work_waiting_idx ON leased_work (kind, organization_id, due_at)
  WHERE state = 'waiting';
CREATE INDEX leased_work_leased_idx ON leased_work (kind, organization_id, receiver)
  WHERE state = 'leased';
CREATE INDEX ON work_turns (kind, turn);
CREATE INDEX ON work_turns (kind, quiet_at) WHERE quiet_at IS NOT NULL;

-- Its index by organization goes with the column.
ALTER TABLE signed_values DROP token, DROP due_at;
DROP INDEX credentials_next_check_at_idx;

CREATE TYPE delivery_status AS ENUM ('pending', 'delivered', 'failed');
DROP INDEX deliveries_organization_id_receiver_due_at_idx, deliveries_state_due_at_idx,
  deliveries_workspace_id_channel_created_at_idx;
ALTER TABLE deliveries DROP token, DROP receiver, ALTER state DROP DEFAULT, ALTER due_at DROP NOT NULL;
-- One statement, so that the table is rewritten once.
ALTER TABLE deliveries
  ALTER due_at TYPE timestamptz(3) USING CASE WHEN state IN ('delivered', 'failed') THEN due_at END,
  ALTER state TYPE delivery_status
    USING (CASE WHEN state IN ('delivered', 'failed') THEN state::text ELSE 'pending' END)::delivery_status;
ALTER TABLE deliveries RENAME state TO status;
ALTER TABLE deliveries RENAME due_at TO ended_at;
ALTER TABLE deliveries ALTER status SET DEFAULT 'pending';
DROP TYPE delivery_state;
CREATE INDEX ON deliveries (workspace_id, channel, status, created_at, id);
CREATE INDEX ON deliveries (ended_at) WHERE ended_at IS NOT NULL;

ALTER TABLE events ADD public_id text, ADD is_final boolean;
