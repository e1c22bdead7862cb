-- Moves signatures from their lanes into slots, and answers their ids in the same order.
CREATE OR REPLACE FUNCTION start_signatures(
  p_signer text, p_priority priority, p_entries backlog[], p_now timestamptz,
  p_grant_seconds integer
) RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
  v_ids text[];
  v_lane_ids integer[];
  v_positions bigint[];
BEGIN
  SELECT array_agg(signature_id), array_agg(lane_id), array_agg(position)
  INTO v_ids, v_lane_ids, v_positions FROM unnest(p_entries);
  PERFORM leave_backlog(v_lane_ids, v_positions, true),
    occupy_slots(p_signer, 'granted', p_priority, v_ids, NULL,
      p_now + make_interval(secs => p_grant_seconds));
  -- Only the first can be costly: see next_in_turn.
  IF p_entries[1].costly THEN
    UPDATE slots SET costly_for = (SELECT organization_id FROM lanes WHERE id = v_lane_ids[1])
    WHERE signer = p_signer AND signature_id = v_ids[1];
  END IF;
  -- A signature may have been committed after p_now, and must not start before it was accepted.
  UPDATE signatures SET started_at = coalesce(started_at, greatest(p_now, created_at))
  WHERE id = ANY (v_ids);
  RETURN v_ids;
END $$;
