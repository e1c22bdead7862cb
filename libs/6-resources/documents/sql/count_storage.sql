-- Adds p_bytes, which may be negative, to an organization's stored bytes. It never waits for a
-- lock, so it cannot deadlock: if every shard is locked, it adds a shard. So there are no more
-- shards than connections.
CREATE OR REPLACE FUNCTION count_storage(p_organization_id text, p_bytes bigint) RETURNS void
LANGUAGE plpgsql STRICT AS $$
BEGIN
  UPDATE storage_counts SET bytes = bytes + p_bytes
  WHERE organization_id = p_organization_id AND shard = (
    SELECT shard FROM storage_counts WHERE organization_id = p_organization_id
    LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED);
  IF NOT FOUND THEN
    INSERT INTO storage_counts (organization_id, bytes) VALUES (p_organization_id, p_bytes);
  END IF;
END $$;

CALL pin_plans('count_storage');
