CREATE OR REPLACE FUNCTION is_any_held(p_credential_ids text[]) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
  RETURN EXISTS (
    SELECT FROM credentials
    WHERE id = ANY (p_credential_ids)
      AND (held_until > queue_now() OR pin_state = 'wrong' OR revoked_at IS NOT NULL)
  );
END $$;
