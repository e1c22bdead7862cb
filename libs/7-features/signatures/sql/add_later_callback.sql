-- Adds the callback of a request that was answered with an existing signature. That signature may
-- end at any moment. If it has ended already, its event is put in the outbox again, for callbacks.
CREATE OR REPLACE FUNCTION add_later_callback(p_signature_id text, p_url text, p_most integer) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  -- The lock makes sure that the signature's event is committed after this callback.
  PERFORM FROM signatures WHERE id = p_signature_id AND completed_at IS NULL FOR SHARE;
  IF NOT FOUND THEN
    INSERT INTO events (workspace_id, type, subject_id, callbacks_only)
    SELECT workspace_id,
      CASE status WHEN 'DONE' THEN 'signature.completed' ELSE 'signature.failed' END, id, true
    FROM signatures WHERE id = p_signature_id;
  END IF;
  INSERT INTO callbacks VALUES (p_signature_id, p_url) ON CONFLICT DO NOTHING;
  IF (SELECT count(*) FROM callbacks WHERE subject_id = p_signature_id) > p_most THEN
    PERFORM refuse('too-many-callbacks');
  END IF;
END $$;
