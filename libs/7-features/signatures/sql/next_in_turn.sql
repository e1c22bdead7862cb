-- The next signatures to start, in round-robin order: one from each lane, then a second from each,
-- and so on. A lane takes part only if its next signature was accepted before p_accepted_before. It
-- may return fewer than p_count even if more are waiting.
CREATE OR REPLACE FUNCTION next_in_turn(
  p_signer text, p_priority priority, p_count integer, p_accepted_before timestamptz,
  p_narrow_share float8
) RETURNS backlog[]
LANGUAGE plpgsql AS $$
DECLARE
  v_lanes lanes[] := ARRAY(
    SELECT lane FROM lanes lane WHERE signer = p_signer AND backlogged AND priority = p_priority
    ORDER BY turn, id);
  v_lane lanes;
  v_rounds integer;
  v_ready backlog[];
  v_entries backlog[] := '{}';
  v_ready_lanes integer := 0;
BEGIN
  FOREACH v_lane IN ARRAY v_lanes LOOP
    CONTINUE WHEN EXISTS (SELECT FROM organizations WHERE id = v_lane.organization_id AND suspended);
    v_rounds := ceil(p_count::float / cardinality(v_lanes));
    IF v_lane.narrowed_until > queue_now() THEN
      v_rounds := least(v_rounds, narrow_room(v_lane, p_narrow_share));
      CONTINUE WHEN v_rounds <= 0;
    END IF;
    v_ready := first_ready(v_lane, v_rounds);
    CONTINUE WHEN (v_ready[1].accepted_at < p_accepted_before) IS NOT TRUE;
    v_entries := v_entries || v_ready;
    v_ready_lanes := v_ready_lanes + 1;
    EXIT WHEN v_ready_lanes = p_count;
  END LOOP;

  IF v_ready_lanes IN (1, cardinality(v_entries)) THEN RETURN v_entries; END IF;
  RETURN ARRAY(
    SELECT v_entries[n] FROM generate_subscripts(v_entries, 1) n
    ORDER BY row_number() OVER (PARTITION BY v_entries[n].lane_id ORDER BY n), n LIMIT p_count);
END $$;
