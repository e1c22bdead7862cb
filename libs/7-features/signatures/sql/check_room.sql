-- Refuses the requests unless their lane can take p_count more signatures. Returns how many of the
-- organization's signatures already wait for a slot at that priority, over all signers.
CREATE OR REPLACE FUNCTION check_room(p_requests jsonb, p_count integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_first jsonb := p_requests -> 0;
  v_organization_id text := v_first ->> 'organizationId';
  v_priority priority := v_first ->> 'priority';
  v_too_old timestamptz := queue_now() - make_interval(secs => (v_first ->> 'maxAgeSeconds')::integer);
  v_waiting integer := 0;
  v_lane lanes;
BEGIN
  IF p_count = 0 THEN RETURN 0; END IF;
  PERFORM FROM signers WHERE name = v_first ->> 'signer' AND probe_at IS NOT NULL;
  IF FOUND THEN PERFORM refuse('signer-down'); END IF;

  FOR v_lane IN
    SELECT * FROM lanes
    WHERE organization_id = v_organization_id AND priority = v_priority AND waiting > 0
  LOOP
    v_waiting := v_waiting + v_lane.waiting;
    CONTINUE WHEN v_lane.signer <> v_first ->> 'signer';
    -- The check by credential is needed only if the lane's oldest signature is too old.
    CONTINUE WHEN ((first_waiting(v_lane.id, v_lane.head)).accepted_at < v_too_old) IS NOT TRUE;
    IF aging_since(v_lane, jsonb_path_query_array(p_requests, '$[*].credentialId')) < v_too_old THEN
      PERFORM refuse('backlog-age');
    END IF;
  END LOOP;

  IF v_waiting + awaiting_timestamp(v_organization_id, v_priority) + p_count
    > (v_first ->> 'quota')::integer
  THEN
    PERFORM refuse('backlog-quota');
  END IF;
  RETURN v_waiting;
END $$;
