-- Drains the outbox, the workspaces in turn, until so many rows are written. Answers the workspace
-- after which to go on, or null if there is nothing more for this caller to do.
CREATE OR REPLACE FUNCTION fan_out(p_after text, p_events_a_turn integer, p_rows integer) RETURNS text
LANGUAGE plpgsql AS $$
DECLARE
  v_next text;
BEGIN
  IF NOT pg_try_advisory_xact_lock(hashtext('fan_out'), 0) THEN RETURN NULL; END IF;
  PERFORM commit_without_waiting();
  WHILE p_rows > 0 LOOP
    SELECT workspace_id INTO v_next FROM events WHERE drained_at IS NULL AND workspace_id > p_after
    ORDER BY workspace_id LIMIT 1;
    IF FOUND THEN
      p_rows := p_rows - fan_out_workspace(v_next, p_events_a_turn);
    ELSIF p_after = '' THEN
      RETURN NULL;
    END IF;
    p_after := coalesce(v_next, '');
  END LOOP;
  RETURN p_after;
END $$;

CALL pin_plans('fan_out');
