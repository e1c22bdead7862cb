-- Removes work, whoever holds it.
CREATE OR REPLACE FUNCTION cancel_work(p_kind text, p_id text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM leased_work WHERE id = p_id AND kind = p_kind;
END $$;

CALL pin_plans('cancel_work');
