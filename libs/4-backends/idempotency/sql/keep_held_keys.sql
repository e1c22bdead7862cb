-- Turns temporary holds into lasting records, closed with an empty memo. It refuses if a hold has
-- lapsed, and another call has taken its key.
CREATE OR REPLACE FUNCTION keep_held_keys(p_claims jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_claim jsonb;
BEGIN
  FOR v_claim IN SELECT claim FROM jsonb_array_elements(p_claims) claim ORDER BY claim ->> 'id' LOOP
    LOOP
      UPDATE idempotency_records
      SET memo = '{}', expires_at = v_now + make_interval(secs => (v_claim ->> 'keepSeconds')::float)
      WHERE id = v_claim ->> 'id' AND resource_id = v_claim ->> 'resourceId';
      EXIT WHEN FOUND;
      PERFORM claim_idempotency_keys(jsonb_build_array(v_claim));
    END LOOP;
  END LOOP;
END $$;

CALL pin_plans('keep_held_keys');
