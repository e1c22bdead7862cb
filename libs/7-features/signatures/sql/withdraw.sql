-- Takes those of the signatures that wait for a slot out of their lanes, and answers them.
CREATE OR REPLACE FUNCTION withdraw(p_ids text[]) RETURNS text[]
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT leave_backlog(array_agg(lane_id), array_agg(position), false) FROM signatures
    WHERE id = ANY (p_ids));
END $$;
