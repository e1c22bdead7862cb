-- Adds to the number of an organization's signatures that wait for a timestamp. It never waits: if
-- every shard is in use, it adds one. So shards are as few as connections.
CREATE OR REPLACE FUNCTION count_signed_values(
  p_organization_id text, p_priority priority, p_change integer
) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE signed_value_counts SET total = total + p_change
  WHERE organization_id = p_organization_id AND priority = p_priority AND shard = (
    SELECT shard FROM signed_value_counts
    WHERE organization_id = p_organization_id AND priority = p_priority
    LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED);
  IF NOT FOUND THEN
    INSERT INTO signed_value_counts (organization_id, priority, total)
    VALUES (p_organization_id, p_priority, p_change);
  END IF;
END $$;
