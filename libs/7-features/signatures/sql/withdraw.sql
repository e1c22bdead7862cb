-- Removes those of the signatures that wait for a slot from their lanes, and returns their ids.
CREATE OR REPLACE FUNCTION withdraw(p_ids text[]) RETURNS text[]
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT leave_backlog(array_agg(lane_id), array_agg(position), false) FROM signatures
    WHERE id = ANY (p_ids));
END $$;
