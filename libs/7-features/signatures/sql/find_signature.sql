-- By the primary key alone. Being volatile, it also sees what its own statement has written.
CREATE OR REPLACE FUNCTION find_signature(p_id text) RETURNS SETOF signatures
LANGUAGE plpgsql ROWS 1 AS $$
BEGIN
  RETURN QUERY SELECT * FROM signatures WHERE id = p_id;
END $$;
