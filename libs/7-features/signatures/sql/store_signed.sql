-- Stores values and frees their slots. Each slot's token now holds its value's lease. Returns the
-- tokens that still held a slot. The other values are ignored.
-- p_values maps each token to the `start` and `length` of its encrypted value in p_bytes.
CREATE OR REPLACE FUNCTION store_signed(p_signer text, p_values jsonb, p_bytes bytea, p_lease_seconds integer)
RETURNS text[]
LANGUAGE plpgsql AS $$
DECLARE
  v_held slots[];
  v_lane record;
  v_lease_end timestamptz := queue_now() + make_interval(secs => p_lease_seconds);
BEGIN
  v_held := ARRAY(
    SELECT s FROM slots s WHERE signer = p_signer AND p_values ? token ORDER BY number FOR NO KEY UPDATE);
  FOR v_lane IN
    WITH stored AS (
      -- A signature that started just before its expiry still gets one attempt.
      INSERT INTO signed_values
        (signature_id, organization_id, workspace_id, priority, encrypted_value, expires_at)
      SELECT s.id, s.organization_id, s.workspace_id, s.priority,
        substring(p_bytes, place.start + 1, place.length), greatest(s.expires_at, v_lease_end)
      FROM unnest(v_held) held, find_signature(held.signature_id) s,
        jsonb_to_record(p_values -> held.token) AS place (start integer, length integer)
      RETURNING signature_id, organization_id, priority
    )
    SELECT organization_id, priority, array_agg(signature_id) AS ids FROM stored GROUP BY 1, 2
  LOOP
    PERFORM schedule_work('level', signature_id, v_lane.organization_id, v_lease_end,
      p_priority => priority, p_token => token)
    FROM unnest(v_held) WHERE signature_id = ANY (v_lane.ids);
    PERFORM count_signed_values(v_lane.organization_id, v_lane.priority, cardinality(v_lane.ids));
  END LOOP;
  PERFORM release_slots(p_signer, ARRAY(SELECT number FROM unnest(v_held)));
  RETURN ARRAY(SELECT token FROM unnest(v_held));
END $$;

CALL pin_plans('store_signed');
