-- Counts new backlog entries in their lanes. For more than one lane, see lengthen_lanes_together.
CREATE OR REPLACE FUNCTION lengthen_lanes(p_ids integer[], p_counts integer[]) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE lanes
  SET waiting = waiting + p_counts[array_position(p_ids, id)], backlogged = true,
      tail = tail + p_counts[array_position(p_ids, id)]
  WHERE id = ANY (p_ids);
END $$;
