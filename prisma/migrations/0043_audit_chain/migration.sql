-- An event gets its place in its organization's chain after its commit. Those that are already
-- stored get theirs in the same way.
ALTER TABLE audit_events ADD COLUMN line integer, ADD COLUMN hash bytea;

CREATE UNIQUE INDEX audit_events_chain_idx ON audit_events (organization_id, line)
  WHERE line IS NOT NULL;
CREATE INDEX audit_events_unchained_idx ON audit_events (organization_id, created_at, id)
  WHERE line IS NULL;

CREATE INDEX audit_events_actor_idx
  ON audit_events (organization_id, coalesce(actor ->> 'id', 'operator'), created_at, id);

-- The events that say what their target is called.
CREATE INDEX audit_events_naming_idx ON audit_events (target_id, created_at, id)
  WHERE coalesce(changes ->> 'name', changes ->> 'subject', changes ->> 'email', changes ->> 'origin')
    IS NOT NULL;
