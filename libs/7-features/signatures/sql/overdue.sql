-- The signatures that have waited past their expiry, oldest first.
CREATE OR REPLACE FUNCTION overdue(p_limit integer) RETURNS TABLE (id text, signer text)
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
BEGIN
  RETURN QUERY
  SELECT b.signature_id, (SELECT l.signer FROM lanes l WHERE l.id = b.lane_id) FROM backlog b
  WHERE b.expires_at <= v_now ORDER BY b.expires_at LIMIT p_limit;
END $$;

CALL pin_plans('overdue');
