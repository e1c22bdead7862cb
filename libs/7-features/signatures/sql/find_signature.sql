-- Reads a signature by primary key only. It is volatile, so it sees its own statement's writes.
CREATE OR REPLACE FUNCTION find_signature(p_id text) RETURNS SETOF signatures
LANGUAGE plpgsql ROWS 1 AS $$
BEGIN
  RETURN QUERY SELECT * FROM signatures WHERE id = p_id;
END $$;
