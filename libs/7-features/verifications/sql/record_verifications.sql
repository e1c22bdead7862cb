-- Stores an organization's reports, counts them as usage, and keeps their idempotency keys.
CREATE OR REPLACE FUNCTION record_verifications(
  p_organization_id text, p_quota bigint, p_verifications jsonb, p_claims jsonb
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_new verifications[] := ARRAY(
    SELECT v FROM jsonb_populate_recordset(NULL::verifications, p_verifications) v);
BEGIN
  PERFORM keep_held_keys(p_claims);
  -- This comes first, because its lock makes the organization's reports check the quota in turn.
  INSERT INTO verification_counts AS c (organization_id, day, verifications)
  SELECT p_organization_id, (created_at AT TIME ZONE 'UTC')::date, count(*)
  FROM unnest(v_new) GROUP BY 2 ORDER BY 2
  ON CONFLICT (organization_id, day) DO UPDATE SET verifications = c.verifications + excluded.verifications;
  PERFORM check_storage(p_organization_id, p_quota, sum(octet_length(encrypted_report))) FROM unnest(v_new);
  INSERT INTO verifications SELECT * FROM unnest(v_new);
END $$;
