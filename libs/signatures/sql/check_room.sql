-- Refuses unless the lane can take so many more. Answers how many already wait, over all signers.
CREATE OR REPLACE FUNCTION check_room(p_request jsonb, p_count integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_waiting integer := 0;
  v_lane lanes;
BEGIN
  IF p_count = 0 THEN RETURN 0; END IF;
  PERFORM FROM signers WHERE name = p_request ->> 'signer' AND probe_at IS NOT NULL;
  IF FOUND THEN PERFORM refuse('signer-down'); END IF;

  FOR v_lane IN
    SELECT * FROM lanes
    WHERE organization_id = p_request ->> 'organizationId'
      AND priority = (p_request ->> 'priority')::priority AND waiting > 0
  LOOP
    v_waiting := v_waiting + v_lane.waiting;
    IF v_lane.signer = p_request ->> 'signer'
      AND (first_waiting(v_lane.id, v_lane.head)).accepted_at
        < queue_now() - make_interval(secs => (p_request ->> 'maxAgeSeconds')::integer)
    THEN
      PERFORM refuse('backlog-age');
    END IF;
  END LOOP;

  IF v_waiting + p_count > (p_request ->> 'quota')::integer THEN
    PERFORM refuse('backlog-quota');
  END IF;
  RETURN v_waiting;
END $$;
