-- A channel's newest deliveries before a cursor: p_limit for each of the statuses, which the caller
-- merges. It reads no delivery of another status, and with p_subject_id none of another subject.
CREATE OR REPLACE FUNCTION list_deliveries(
  p_workspace_id text, p_channel text, p_statuses delivery_status[], p_subject_id text,
  p_before_at timestamptz, p_before_id text, p_limit integer
) RETURNS SETOF deliveries
LANGUAGE plpgsql AS $$
DECLARE
  v_status delivery_status;
BEGIN
  IF p_subject_id IS NOT NULL THEN
    -- IS TRUE keeps the planner on the index of subjects.
    RETURN QUERY SELECT * FROM deliveries WHERE subject_id = p_subject_id AND (
      workspace_id = p_workspace_id AND channel = p_channel AND status = ANY (p_statuses)
      AND (created_at, id) < (p_before_at, p_before_id)) IS TRUE;
    RETURN;
  END IF;
  FOREACH v_status IN ARRAY p_statuses LOOP
    RETURN QUERY SELECT * FROM deliveries
    WHERE workspace_id = p_workspace_id AND channel = p_channel AND status = v_status
      AND (created_at, id) < (p_before_at, p_before_id)
    ORDER BY created_at DESC, id DESC LIMIT p_limit;
  END LOOP;
END $$;

CALL pin_plans('list_deliveries');
