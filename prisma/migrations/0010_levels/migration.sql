-- Signatures whose key operation is done, and that still lack their timestamp or validation data.

-- Stores the value and frees the slot. The slot's token goes on as the value's lease. False, and
-- nothing changes, if the worker no longer holds the slot.
CREATE FUNCTION store_signed(p_signer text, p_token text, p_sealed_value bytea, p_lease_seconds integer)
RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_slot slots;
  v_lease_end timestamptz := queue_now() + make_interval(secs => p_lease_seconds);
BEGIN
  SELECT * INTO v_slot FROM slots WHERE signer = p_signer AND token = p_token FOR NO KEY UPDATE;
  IF NOT FOUND THEN RETURN false; END IF;
  -- One that started at the last moment still gets its attempt.
  INSERT INTO signed_values
    (signature_id, organization_id, workspace_id, priority, sealed_value, token, due_at, expires_at)
  SELECT id, organization_id, workspace_id, priority, p_sealed_value, p_token, v_lease_end,
    greatest(expires_at, v_lease_end)
  FROM signatures WHERE id = v_slot.signature_id;
  PERFORM release_slots(p_signer, ARRAY[v_slot.number]);
  RETURN true;
END $$;

-- Leases a value that is due, interactive before bulk, of the first organization after p_after
-- that has one and is not in p_full. It hops between organizations, past any number of values.
CREATE FUNCTION take_signed(p_after text, p_full text[], p_token text, p_lease_seconds integer)
RETURNS SETOF signed_values
LANGUAGE plpgsql ROWS 1 AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_organization_id text := p_after;
  v_priority priority;
  v_id text;
BEGIN
  PERFORM commit_without_waiting();
  LOOP
    SELECT organization_id INTO v_organization_id FROM signed_values
    WHERE organization_id > v_organization_id ORDER BY organization_id LIMIT 1;
    EXIT WHEN NOT FOUND;
    CONTINUE WHEN v_organization_id = ANY (p_full);
    FOREACH v_priority IN ARRAY '{interactive,bulk}'::priority[] LOOP
      SELECT signature_id INTO v_id FROM signed_values
      WHERE organization_id = v_organization_id AND priority = v_priority AND due_at <= v_now
      ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED;
      CONTINUE WHEN NOT FOUND;
      RETURN QUERY UPDATE signed_values
        SET token = p_token, due_at = v_now + make_interval(secs => p_lease_seconds)
        WHERE signature_id = v_id RETURNING *;
      RETURN;
    END LOOP;
  END LOOP;
END $$;

-- Ends a signed signature. With a token, only if that still holds the lease.
CREATE FUNCTION end_signed(p_id text, p_token text, p_outcome jsonb, p_ciphertexts bytea[])
RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM signed_values WHERE signature_id = p_id AND (p_token IS NULL OR token = p_token);
  IF NOT FOUND THEN RETURN false; END IF;
  PERFORM end_signatures(jsonb_build_object(p_id, p_outcome), p_ciphertexts);
  RETURN true;
END $$;

CALL pin_plans('store_signed', 'take_signed', 'end_signed');
