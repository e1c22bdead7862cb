-- Removes the entries at these positions from their lanes. Returns the ids of the signatures found.
CREATE OR REPLACE FUNCTION leave_backlog(p_lane_ids integer[], p_positions bigint[], p_takes_turns boolean)
RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
  v_lane record;
  v_ids text[] := '{}';
BEGIN
  FOR v_lane IN
    WITH found AS MATERIALIZED (
      SELECT entry.*, number
      FROM unnest(p_lane_ids, p_positions) WITH ORDINALITY place (lane_id, position, number),
      -- The ORDER BY forces the primary key, whatever the statistics say.
      LATERAL (
        SELECT ctid, lane_id, position, signature_id FROM backlog
        WHERE lane_id = place.lane_id AND position >= place.position ORDER BY position LIMIT 1
      ) entry
      WHERE entry.position = place.position
    ), deleted AS (
      DELETE FROM backlog WHERE ctid = ANY (ARRAY(SELECT ctid FROM found))
    )
    SELECT lane_id AS id, array_agg(signature_id) AS ids, max(position) AS last FROM found
    GROUP BY lane_id ORDER BY max(number)
  LOOP
    UPDATE lanes
    SET waiting = waiting - cardinality(v_lane.ids), backlogged = waiting > cardinality(v_lane.ids),
        head = coalesce(
          (SELECT position FROM backlog WHERE lane_id = lanes.id AND position >= lanes.head
           ORDER BY position LIMIT 1),
          v_lane.last + 1),
        turn = CASE WHEN p_takes_turns THEN nextval('lanes_turn_seq') ELSE turn END
    WHERE id = v_lane.id;
    v_ids := v_ids || v_lane.ids;
  END LOOP;
  RETURN v_ids;
END $$;
