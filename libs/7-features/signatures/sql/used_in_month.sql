-- How many signatures an organization has had accepted in the month of p_time, less those that
-- failed. `admit` adds to shard 0, under the organization's lock. `end_signatures` subtracts in the
-- other shards, so that neither waits for the other.
CREATE OR REPLACE FUNCTION used_in_month(p_organization_id text, p_time timestamptz) RETURNS integer
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (SELECT coalesce(sum(signatures), 0) FROM month_counts
          WHERE organization_id = p_organization_id AND month = month_of(p_time));
END $$;

CALL pin_plans('used_in_month');
