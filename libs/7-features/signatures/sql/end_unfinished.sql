-- Ends a signer's signatures wherever they stand, and answers those that had not ended already.
CREATE OR REPLACE FUNCTION end_unfinished(p_signer text, p_ids text[], p_error jsonb) RETURNS SETOF text
LANGUAGE plpgsql AS $$
DECLARE
  v_ids text[];
  v_value record;
BEGIN
  PERFORM lock_signer(p_signer);
  -- First, since a value's expiry holds its row and not the signer's.
  FOR v_value IN
    DELETE FROM signed_values WHERE signature_id = ANY (p_ids)
    RETURNING signature_id, organization_id, priority
  LOOP
    PERFORM cancel_work('level', v_value.signature_id);
    PERFORM count_signed_values(v_value.organization_id, v_value.priority, -1);
  END LOOP;
  v_ids := ARRAY(SELECT id FROM signatures WHERE id = ANY (p_ids) AND completed_at IS NULL);
  PERFORM withdraw(v_ids), release_slots(p_signer,
    ARRAY(SELECT number FROM slots WHERE signer = p_signer AND signature_id = ANY (v_ids)));
  PERFORM fail_signatures(v_ids, p_error);
  RETURN QUERY SELECT unnest(v_ids);
END $$;
