-- Seconds until the signature at a position should be done. Null where that cannot be known.
CREATE OR REPLACE FUNCTION estimated_wait(
  p_lane_id integer, p_position bigint, p_silence_seconds integer
) RETURNS integer
LANGUAGE plpgsql STRICT AS $$
DECLARE
  v_lane lanes;
  v_signer signers;
  v_own bigint;
  v_others bigint;
BEGIN
  SELECT * INTO v_lane FROM lanes WHERE id = p_lane_id;
  SELECT * INTO v_signer FROM signers WHERE name = v_lane.signer;
  IF NOT is_starting(v_signer, p_silence_seconds) THEN RETURN NULL; END IF;

  v_own := greatest(0, least(v_lane.waiting, p_position - v_lane.head + 1));
  -- Every other lane gets one turn for each of ours. Bulk also waits for all interactive work.
  SELECT coalesce(sum(CASE WHEN priority = v_lane.priority THEN least(waiting, v_own)
                           WHEN priority = 'interactive' AND v_own > 0 THEN waiting END), 0)
  INTO v_others FROM lanes WHERE signer = v_lane.signer AND backlogged AND id <> p_lane_id;

  RETURN ceil(v_signer.call_seconds * (1 + (v_own + v_others)
    / CASE v_lane.priority WHEN 'bulk' THEN v_signer.bulk_slots ELSE v_signer.capacity END));
END $$;

CALL pin_plans('estimated_wait');
