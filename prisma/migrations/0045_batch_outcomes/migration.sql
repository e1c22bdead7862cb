ALTER TABLE batches
  ADD cancelled integer NOT NULL DEFAULT 0,
  ADD expired integer NOT NULL DEFAULT 0;

UPDATE batches SET (cancelled, expired) = (
  SELECT count(*) FILTER (WHERE name = 'CANCELLED'), count(*) FILTER (WHERE name = 'RATE_LIMITED')
  FROM unnest(signature_ids) member,
    LATERAL (SELECT error ->> 'name' AS name FROM signatures WHERE id = member OFFSET 0) outcome
) WHERE failed > 0;
