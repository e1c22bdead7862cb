-- When work is due, if that is still to come. Null for work that is due, leased or finished.
CREATE OR REPLACE FUNCTION work_waits_until(p_kind text, p_id text) RETURNS timestamptz
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT CASE WHEN state = 'waiting' AND due_at > queue_now() THEN due_at END
    FROM leased_work WHERE id = p_id AND kind = p_kind);
END $$;

CALL pin_plans('work_waits_until');
