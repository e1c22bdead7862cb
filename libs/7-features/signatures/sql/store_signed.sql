-- Stores the value and frees the slot. The slot's token now holds the value's lease. False, and
-- nothing changes, if the worker no longer holds the slot.
CREATE OR REPLACE FUNCTION store_signed(p_signer text, p_token text, p_encrypted_value bytea, p_lease_seconds integer)
RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_slot slots;
  v_organization_id text;
  v_lease_end timestamptz := queue_now() + make_interval(secs => p_lease_seconds);
BEGIN
  SELECT * INTO v_slot FROM slots WHERE signer = p_signer AND token = p_token FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN false; END IF;
  -- A signature that started just before its expiry still gets one attempt.
  INSERT INTO signed_values
    (signature_id, organization_id, workspace_id, priority, encrypted_value, expires_at)
  SELECT id, organization_id, workspace_id, priority, p_encrypted_value,
    greatest(expires_at, v_lease_end)
  FROM signatures WHERE id = v_slot.signature_id RETURNING organization_id INTO v_organization_id;
  PERFORM schedule_work('level', v_slot.signature_id, v_organization_id, v_lease_end,
    p_priority => v_slot.priority, p_token => p_token);
  PERFORM count_signed_values(v_organization_id, v_slot.priority, 1);
  PERFORM release_slots(p_signer, ARRAY[v_slot.number]);
  RETURN true;
END $$;

CALL pin_plans('store_signed');
