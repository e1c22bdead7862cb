-- Ends those of a signer's signatures that wait for a slot, and answers them.
CREATE OR REPLACE FUNCTION end_unstarted(p_signer text, p_ids text[], p_error jsonb) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
  v_ids text[];
BEGIN
  PERFORM lock_signer(p_signer);
  v_ids := withdraw(p_ids);
  PERFORM fail_signatures(v_ids, p_error);
  RETURN QUERY SELECT id FROM unnest(p_ids) id WHERE id = ANY (v_ids);
END $$;

CALL pin_plans('end_unstarted');
