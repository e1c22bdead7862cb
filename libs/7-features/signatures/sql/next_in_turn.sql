-- The next signatures to start, in round-robin order: one from each lane, then a second from each,
-- and so on. A lane takes part only if its next signature was accepted before p_accepted_before. A
-- lane whose next signature is costly waits, and keeps its turn, until there is room for it. This
-- may return fewer than p_count even if more are waiting.
CREATE OR REPLACE FUNCTION next_in_turn(
  p_signer signers, p_priority priority, p_count integer, p_accepted_before timestamptz,
  p_costly_share float8
) RETURNS backlog[]
LANGUAGE plpgsql AS $$
DECLARE
  v_lanes lanes[] := ARRAY(
    SELECT lane FROM lanes lane WHERE signer = p_signer.name AND backlogged AND priority = p_priority
    ORDER BY turn, id);
  v_lane lanes;
  v_ready backlog[];
  v_entries backlog[] := '{}';
  v_ready_lanes integer := 0;
BEGIN
  FOREACH v_lane IN ARRAY v_lanes LOOP
    CONTINUE WHEN EXISTS (SELECT FROM organizations WHERE id = v_lane.organization_id AND suspended);
    v_ready := first_ready(v_lane, ceil(p_count::float / cardinality(v_lanes))::integer);
    CONTINUE WHEN (v_ready[1].accepted_at < p_accepted_before) IS NOT TRUE;
    IF v_ready[1].costly THEN
      CONTINUE WHEN NOT has_costly_room(p_signer, v_lane.organization_id, p_costly_share);
    END IF;
    v_entries := v_entries || v_ready;
    v_ready_lanes := v_ready_lanes + 1;
    EXIT WHEN v_ready_lanes = p_count;
  END LOOP;

  IF v_ready_lanes NOT IN (1, cardinality(v_entries)) THEN
    v_entries := ARRAY(
      SELECT v_entries[n] FROM generate_subscripts(v_entries, 1) n
      ORDER BY row_number() OVER (PARTITION BY v_entries[n].lane_id ORDER BY n), n LIMIT p_count);
  END IF;
  -- Only the first may be costly: the room for any other must be counted after it has started.
  FOR n IN 2..cardinality(v_entries) LOOP
    IF v_entries[n].costly THEN RETURN v_entries[:n - 1]; END IF;
  END LOOP;
  RETURN v_entries;
END $$;
