-- A lane's oldest signatures whose credential is not on hold.
CREATE OR REPLACE FUNCTION first_ready(p_lane lanes, p_count integer) RETURNS backlog[]
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_entries backlog[];
  v_credential_ids text[];
  v_after text := '';
BEGIN
  SELECT array_agg(entry), array_agg((entry).credential_id) INTO v_entries, v_credential_ids FROM (
    SELECT entry FROM backlog entry
    WHERE lane_id = p_lane.id AND position >= p_lane.head AND expires_at > v_now
    ORDER BY position LIMIT p_count
  ) oldest;
  IF NOT is_any_held(v_credential_ids) THEN RETURN v_entries; END IF;

  -- Reads each credential's oldest entries separately, to skip a held backlog of any length.
  v_entries := '{}';
  LOOP
    SELECT credential_id INTO v_after FROM backlog
    WHERE lane_id = p_lane.id AND credential_id > v_after ORDER BY credential_id, position LIMIT 1;
    EXIT WHEN NOT FOUND;
    CONTINUE WHEN is_any_held(ARRAY[v_after]);
    -- BETWEEN forces the index by credential: the primary key cannot give this order.
    v_entries := v_entries || ARRAY(
      SELECT entry FROM backlog entry
      WHERE lane_id = p_lane.id AND credential_id BETWEEN v_after AND v_after AND expires_at > v_now
      ORDER BY credential_id, position LIMIT p_count);
  END LOOP;
  RETURN ARRAY(SELECT entry FROM unnest(v_entries) entry ORDER BY position LIMIT p_count);
END $$;
