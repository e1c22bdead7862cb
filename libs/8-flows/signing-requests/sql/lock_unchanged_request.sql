-- Takes a request's lock, and refuses if the request is no longer as it was read.
CREATE OR REPLACE FUNCTION lock_unchanged_request(p_id text, p_version text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM signing_requests WHERE id = p_id FOR NO KEY UPDATE;
  IF request_version(p_id) IS DISTINCT FROM p_version THEN PERFORM refuse('request-changed'); END IF;
END $$;

CALL pin_plans('lock_unchanged_request');
