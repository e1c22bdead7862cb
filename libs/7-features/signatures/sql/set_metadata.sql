-- Answers the signature's id if its metadata changed. Only growth needs room.
CREATE OR REPLACE FUNCTION set_metadata(
  p_organization_id text, p_id text, p_metadata jsonb, p_quota bigint
) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
  v_old jsonb;
BEGIN
  -- Changes take turns under a lock of their own. The organization's could deadlock, since admit
  -- locks some signatures before it and some after.
  PERFORM pg_advisory_xact_lock(hashtextextended('metadata ' || p_organization_id, 0));
  SELECT metadata INTO v_old FROM signatures
  WHERE id = p_id AND erased_at IS NULL AND metadata <> p_metadata FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN; END IF;
  UPDATE signatures SET metadata = p_metadata WHERE id = p_id;
  IF metadata_bytes(p_metadata) > metadata_bytes(v_old) THEN
    PERFORM check_storage(p_organization_id, p_quota);
  END IF;
  RETURN NEXT p_id;
END $$;
