-- A request with its documents and recipients, but without their pictures, or null. It is stable,
-- so all the parts are of one moment.
CREATE OR REPLACE FUNCTION signing_request_json(p_id text, p_workspace_id text) RETURNS json
LANGUAGE plpgsql STABLE AS $$
DECLARE
  v_request signing_requests;
  v_recipient recipients;
  v_recipients recipients[] := '{}';
BEGIN
  SELECT * INTO v_request FROM signing_requests WHERE id = p_id;
  IF NOT FOUND OR v_request.workspace_id <> p_workspace_id THEN RETURN NULL; END IF;
  FOR v_recipient IN SELECT * FROM recipients WHERE request_id = p_id ORDER BY position LOOP
    v_recipient.encrypted_pictures := NULL;
    v_recipients := v_recipients || v_recipient;
  END LOOP;
  RETURN json_build_object('version', request_version(p_id), 'request', v_request,
    'recipients', v_recipients, 'documents',
    ARRAY(SELECT d FROM signing_request_documents d WHERE request_id = p_id ORDER BY position));
END $$;

CALL pin_plans('signing_request_json');
