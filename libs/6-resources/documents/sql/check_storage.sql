-- Refuses if the organization's stored bytes plus p_more exceed its quota. It sees only committed
-- counts and those of its own transaction, so callers must serialize with a lock.
CREATE OR REPLACE FUNCTION check_storage(p_organization_id text, p_quota bigint, p_more bigint DEFAULT 0)
RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  IF p_more + (SELECT coalesce(sum(bytes), 0) FROM storage_counts
               WHERE organization_id = p_organization_id) > p_quota
  THEN
    PERFORM refuse('storage-quota', jsonb_build_object('limit', p_quota));
  END IF;
END $$;

CALL pin_plans('check_storage');
