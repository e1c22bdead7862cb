-- Gives up a lease. The work is due again at p_due_at, or is finished if that is null. False, and
-- nothing changes, if the token no longer holds the lease.
CREATE OR REPLACE FUNCTION release_work(p_kind text, p_id text, p_token text, p_due_at timestamptz)
RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  IF p_due_at IS NULL THEN
    DELETE FROM leased_work WHERE id = p_id AND kind = p_kind AND token = p_token;
  ELSE
    UPDATE leased_work SET state = 'waiting', token = NULL, due_at = p_due_at
    WHERE id = p_id AND kind = p_kind AND token = p_token;
  END IF;
  RETURN FOUND;
END $$;

CALL pin_plans('release_work');
