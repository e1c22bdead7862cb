-- Refuses unless the lane can take p_count more signatures. Returns how many of the organization's
-- signatures already wait for a slot at that priority, over all signers. p_terms are `LaneTerms`.
CREATE OR REPLACE FUNCTION check_room(p_terms jsonb, p_count integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_organization_id text := p_terms ->> 'organizationId';
  v_priority priority := p_terms ->> 'priority';
  v_too_old timestamptz := queue_now() - make_interval(secs => (p_terms ->> 'maxAgeSeconds')::integer);
  v_waiting integer := 0;
  v_lane lanes;
BEGIN
  PERFORM FROM signers WHERE name = p_terms ->> 'signer' AND probe_at IS NOT NULL;
  IF FOUND THEN PERFORM refuse('signer-down'); END IF;

  FOR v_lane IN
    SELECT * FROM lanes
    WHERE organization_id = v_organization_id AND priority = v_priority AND waiting > 0
  LOOP
    v_waiting := v_waiting + v_lane.waiting;
    CONTINUE WHEN v_lane.signer <> p_terms ->> 'signer';
    -- The check by credential is needed only if the lane's oldest signature is too old.
    CONTINUE WHEN ((first_waiting(v_lane.id, v_lane.head)).accepted_at < v_too_old) IS NOT TRUE;
    IF aging_since(v_lane, p_terms -> 'credentialIds') < v_too_old THEN
      PERFORM refuse('backlog-age');
    END IF;
  END LOOP;

  IF v_waiting + awaiting_timestamp(v_organization_id, v_priority) + p_count
    > (p_terms ->> 'quota')::integer
  THEN
    PERFORM refuse('backlog-quota');
  END IF;
  RETURN v_waiting;
END $$;
