-- Turns temporary holds into lasting claims. It refuses if a hold has lapsed, and another call has
-- taken its key.
CREATE OR REPLACE FUNCTION keep_held_keys(p_claims jsonb) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_claim record;
BEGIN
  FOR v_claim IN
    SELECT * FROM jsonb_to_recordset(p_claims) AS claim (id text, "resourceId" text) ORDER BY id
  LOOP
    DELETE FROM idempotency_records WHERE id = v_claim.id AND resource_id = v_claim."resourceId";
  END LOOP;
  PERFORM claim_idempotency_keys(p_claims);
END $$;

CALL pin_plans('keep_held_keys');
