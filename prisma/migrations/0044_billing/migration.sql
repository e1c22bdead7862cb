-- What each organization has used of its `signatures-month` quota.
CREATE TABLE month_counts (
  organization_id text,
  month date,
  shard integer,
  signatures integer NOT NULL,
  PRIMARY KEY (organization_id, month, shard)
) WITH (fillfactor = 70);

INSERT INTO month_counts
SELECT organization_id, date_trunc('month', created_at AT TIME ZONE 'UTC'), 0, count(*)
FROM signatures WHERE status <> 'ERROR' GROUP BY 1, 2;

CREATE TABLE signing_request_counts (
  organization_id text,
  day date,
  requests integer NOT NULL,
  PRIMARY KEY (organization_id, day)
) WITH (fillfactor = 70);

INSERT INTO signing_request_counts
SELECT organization_id, (sent_at AT TIME ZONE 'UTC')::date, count(*)
FROM signing_requests WHERE sent_at IS NOT NULL GROUP BY 1, 2;

-- The operator reads a period of all organizations.
CREATE INDEX ON usage_counts (day);
CREATE INDEX ON verification_counts (day);
CREATE INDEX ON signing_request_counts (day);

CREATE TABLE deleted_organizations (
  id text PRIMARY KEY,
  name text NOT NULL,
  tier tier NOT NULL
);
