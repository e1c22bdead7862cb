-- Adds work, or moves its due time. Work that is leased stays as it is: its holder says when it is
-- due again. With p_token, new work starts out leased until p_due_at.
CREATE OR REPLACE FUNCTION schedule_work(
  p_kind text, p_id text, p_organization_id text, p_due_at timestamptz,
  p_receiver text DEFAULT '', p_priority priority DEFAULT 'interactive', p_token text DEFAULT NULL
) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO leased_work AS w (id, kind, organization_id, receiver, priority, state, due_at, token)
  VALUES (p_id, p_kind, p_organization_id, p_receiver, p_priority,
    CASE WHEN p_token IS NULL THEN 'waiting' ELSE 'leased' END::work_state, p_due_at, p_token)
  ON CONFLICT (id, kind) DO UPDATE SET state = 'waiting', due_at = excluded.due_at
  -- Work that is ready keeps its place, unless it is put off.
  WHERE w.state = 'waiting' OR w.state = 'ready' AND excluded.due_at > queue_now();
END $$;
