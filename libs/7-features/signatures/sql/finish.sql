-- Commits a worker's outcomes, keyed by fencing token. Returns the tokens that still held a slot.
-- The other outcomes are ignored.
CREATE OR REPLACE FUNCTION finish(p_signer text, p_outcomes jsonb, p_ciphertexts bytea[]) RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
  v_held record;
BEGIN
  SELECT array_agg(number) AS numbers, array_agg(token) AS tokens,
    jsonb_object_agg(signature_id, p_outcomes -> token) AS outcomes
  INTO v_held FROM (
    SELECT * FROM slots WHERE signer = p_signer AND p_outcomes ? token ORDER BY number FOR NO KEY UPDATE
  ) held;
  PERFORM release_slots(p_signer, v_held.numbers), end_signatures(v_held.outcomes, p_ciphertexts);
  RETURN coalesce(v_held.tokens, '{}');
END $$;

CALL pin_plans('finish');
