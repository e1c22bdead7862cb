-- Refuses if what the organization stores, with p_more bytes, is past its quota. It sees what is
-- committed and what its own transaction has counted, so callers take turns under a lock.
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
