-- An organization's lane, which is made at its first use. The caller holds the organization's lock.
CREATE OR REPLACE FUNCTION lane_of(p_organization_id text, p_priority priority, p_signer text)
RETURNS lanes
LANGUAGE plpgsql AS $$
DECLARE
  v_lane lanes;
BEGIN
  SELECT * INTO v_lane FROM lanes
  WHERE organization_id = p_organization_id AND priority = p_priority AND signer = p_signer;
  IF NOT FOUND THEN
    INSERT INTO lanes (organization_id, priority, signer, turn)
    VALUES (p_organization_id, p_priority, p_signer, 0) RETURNING * INTO v_lane;
  END IF;
  RETURN v_lane;
END $$;
