-- Whatever takes a signature out of a backlog, or puts one back, first locks the signer's row.
CREATE OR REPLACE FUNCTION lock_signer(p_name text) RETURNS signers
LANGUAGE plpgsql AS $$
DECLARE
  v_signer signers;
BEGIN
  SELECT * INTO v_signer FROM signers WHERE name = p_name FOR NO KEY UPDATE;
  RETURN v_signer;
END $$;
