-- Differs after any change of a request, since each write of a row gives it a new xmin. A document
-- changes only together with the request or a recipient.
CREATE OR REPLACE FUNCTION request_version(p_id text) RETURNS text
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN (
    SELECT xmin::text || ARRAY(SELECT xmin FROM recipients WHERE request_id = p_id ORDER BY position)::text
    FROM signing_requests WHERE id = p_id
  );
END $$;

CALL pin_plans('request_version');
