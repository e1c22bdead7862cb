-- Finds a deleted workspace's events. An event enters this index when it is drained, so committing
-- a signature costs no more.
CREATE INDEX ON events (workspace_id, drained_at) WHERE drained_at IS NOT NULL;
