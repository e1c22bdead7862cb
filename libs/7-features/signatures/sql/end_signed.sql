-- Ends signed signatures, and returns the ids of those that had not ended already.
-- p_tokens has the token, if any, that must still hold a signature's lease. p_outcomes is as
-- `end_signatures` reads it.
CREATE OR REPLACE FUNCTION end_signed(p_tokens jsonb, p_outcomes jsonb, p_ciphertexts bytea[])
RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
  v_ids text[] := ARRAY(SELECT jsonb_object_keys(p_outcomes));
  v_id text;
  v_ended text[] := '{}';
  v_lane record;
BEGIN
  FOREACH v_id IN ARRAY ARRAY(
    SELECT signature_id FROM signed_values WHERE signature_id = ANY (v_ids) ORDER BY 1 FOR UPDATE
  ) LOOP
    IF p_tokens ? v_id THEN
      CONTINUE WHEN NOT release_work('level', v_id, p_tokens ->> v_id, NULL);
    ELSE
      PERFORM cancel_work('level', v_id);
    END IF;
    v_ended := v_ended || v_id;
  END LOOP;
  FOR v_lane IN
    WITH ended AS (
      DELETE FROM signed_values WHERE signature_id = ANY (v_ended) RETURNING organization_id, priority
    )
    SELECT organization_id, priority, count(*)::integer AS total FROM ended GROUP BY 1, 2
  LOOP
    PERFORM count_signed_values(v_lane.organization_id, v_lane.priority, -v_lane.total);
  END LOOP;
  PERFORM end_signatures(jsonb_object_agg(id, p_outcomes -> id), p_ciphertexts) FROM unnest(v_ended) id;
  RETURN v_ended;
END $$;

CALL pin_plans('end_signed');
