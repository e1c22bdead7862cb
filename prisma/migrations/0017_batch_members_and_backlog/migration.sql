-- A reused signature becomes a member of its batch, and signed values count against the backlog.

ALTER TABLE batches
  ADD reused integer NOT NULL DEFAULT 0,
  ADD event_sent_early boolean NOT NULL DEFAULT false;

CREATE TABLE awaited_members (
  signature_id text,
  batch_id text,
  times integer NOT NULL,
  PRIMARY KEY (signature_id, batch_id)
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000, vacuum_truncate = false);

ALTER TYPE ended_signature ADD ATTRIBUTE credential_id text, ADD ATTRIBUTE reference text;

-- Until now, `total`, `done` and `failed` counted a batch's own signatures alone, each once.
WITH members AS (
  SELECT b.id AS batch_id, member AS signature_id, s.status, s.completed_at,
    count(*) AS times, (s.batch_id = b.id) IS TRUE AS is_own
  FROM batches b CROSS JOIN unnest(b.signature_ids) member LEFT JOIN signatures s ON s.id = member
  WHERE cardinality(b.signature_ids) > b.total
  GROUP BY b.id, member, s.id
), awaited AS (
  INSERT INTO awaited_members (signature_id, batch_id, times)
  SELECT signature_id, batch_id, times - is_own::integer FROM members
  WHERE status = 'WAIT_SIGN' AND times > is_own::integer
), counts AS (
  SELECT batch_id, max(completed_at) AS last_ended_at,
    coalesce(sum(times) FILTER (WHERE status = 'DONE'), 0) AS done,
    coalesce(sum(times) FILTER (WHERE status = 'WAIT_SIGN'), 0) AS waiting
  FROM members GROUP BY batch_id
), unsent AS (
  -- An event that is still in the outbox is made again when the last member ends.
  DELETE FROM events USING counts
  WHERE subject_id = batch_id AND waiting > 0 AND drained_at IS NULL RETURNING subject_id
)
UPDATE batches b
SET reused = cardinality(signature_ids) - total, total = cardinality(signature_ids),
    done = c.done, failed = cardinality(signature_ids) - c.done - c.waiting,
    completed_at = CASE WHEN c.waiting = 0 THEN greatest(completed_at, c.last_ended_at, created_at) END,
    event_sent_early = completed_at IS NOT NULL AND c.waiting > 0
      AND b.id NOT IN (SELECT subject_id FROM unsent)
FROM counts c WHERE b.id = c.batch_id;

CREATE TABLE signed_value_counts (
  organization_id text,
  priority priority,
  shard serial,
  total integer NOT NULL,
  PRIMARY KEY (organization_id, priority, shard)
) WITH (fillfactor = 50);

INSERT INTO signed_value_counts (organization_id, priority, total)
SELECT organization_id, priority, count(*) FROM signed_values GROUP BY 1, 2;
