-- Sets a signature's metadata, and returns its id if that changed anything. The storage quota is
-- checked only if the metadata grows. Given p_expected, it refuses to replace any other metadata.
CREATE OR REPLACE FUNCTION set_metadata(
  p_organization_id text, p_id text, p_metadata jsonb, p_quota bigint, p_expected jsonb
) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
  v_old jsonb;
BEGIN
  -- Metadata changes are serialized by their own lock. Using the organization's lock could
  -- deadlock, because admit locks some signatures before it and some after.
  PERFORM pg_advisory_xact_lock(hashtextextended('metadata ' || p_organization_id, lock_space()));
  SELECT metadata INTO v_old FROM signatures
  WHERE id = p_id AND erased_at IS NULL FOR NO KEY UPDATE;
  IF v_old <> p_expected THEN PERFORM refuse('metadata-changed'); END IF;
  IF v_old IS NULL OR v_old = p_metadata THEN RETURN; END IF;
  UPDATE signatures SET metadata = p_metadata WHERE id = p_id;
  IF metadata_bytes(p_metadata) > metadata_bytes(v_old) THEN
    PERFORM check_storage(p_organization_id, p_quota);
  END IF;
  RETURN NEXT p_id;
END $$;
