-- How long the oldest event, and the oldest due delivery, have waited. If an organization has calls
-- open, its wait is put down to its receivers and not to the service. p_limit bounds how many
-- workspaces and receivers are read.
CREATE OR REPLACE FUNCTION webhook_lag(p_limit integer) RETURNS TABLE (stage text, seconds float)
LANGUAGE sql AS $$
  SELECT name, greatest(0, extract(epoch FROM queue_now() - since))::float
  FROM work_lag('delivery', p_limit), LATERAL (VALUES
    ('outbox', oldest_undrained_event(p_limit)), ('dispatch', idle_since), ('receiver', busy_since)
  ) oldest (name, since)
$$;
