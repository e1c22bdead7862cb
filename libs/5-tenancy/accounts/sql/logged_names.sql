-- What each thing was called just before an event, by the audit log itself. A person's full name is
-- in what they did themselves. The expressions are those of the indexes, word for word.
CREATE OR REPLACE FUNCTION logged_names(
  p_organization_id text, p_things text[], p_events text[], p_times timestamptz[]
) RETURNS TABLE (event text, id text, name text)
LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN QUERY
  WITH namings AS NOT MATERIALIZED (
    SELECT * FROM (
      SELECT e.target_id, e.created_at, e.id,
        coalesce(changes ->> 'name', changes ->> 'subject', changes ->> 'email', changes ->> 'origin') AS name
      FROM audit_events e WHERE (organization_id = p_organization_id) IS TRUE
    ) e WHERE e.name IS NOT NULL
  )
  SELECT m.event, m.thing, coalesce(
    (SELECT actor ->> 'name' FROM audit_events e
     WHERE starts_with(m.thing, 'mem_') AND organization_id = p_organization_id
       AND coalesce(actor ->> 'id', 'operator') = m.thing AND (created_at, e.id) < (m.at, m.event)
     ORDER BY created_at DESC, e.id DESC LIMIT 1),
    (SELECT n.name FROM namings n WHERE target_id = m.thing AND (created_at, n.id) < (m.at, m.event)
     ORDER BY created_at DESC, n.id DESC LIMIT 1),
    (SELECT n.name FROM namings n WHERE target_id = m.thing ORDER BY created_at, n.id LIMIT 1))
  FROM unnest(p_things, p_events, p_times) m (thing, event, at);
END $$;

CALL pin_plans('logged_names');
