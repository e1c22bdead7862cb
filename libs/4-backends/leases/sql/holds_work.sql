-- Whether the token still holds the lease.
CREATE OR REPLACE FUNCTION holds_work(p_kind text, p_id text, p_token text) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (SELECT FROM leased_work WHERE id = p_id AND kind = p_kind AND token = p_token);
END $$;

CALL pin_plans('holds_work');
