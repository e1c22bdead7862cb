-- Ends those of the given signatures that still wait for a slot, and returns their ids. p_kept maps
-- each signature id to what it keeps for a retry.
CREATE OR REPLACE FUNCTION end_unstarted(p_signer text, p_ids text[], p_error jsonb, p_kept jsonb)
RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
  v_ids text[];
BEGIN
  PERFORM lock_signer(p_signer);
  v_ids := withdraw(p_ids);
  PERFORM end_signatures(
    jsonb_object_agg(id, jsonb_build_object('error', p_error, 'kept', p_kept -> id)), '{}')
  FROM unnest(v_ids) id;
  RETURN QUERY SELECT id FROM unnest(p_ids) id WHERE id = ANY (v_ids);
END $$;

CALL pin_plans('end_unstarted');
