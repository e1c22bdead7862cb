-- The one clock of the queue, whichever machine asks.
CREATE OR REPLACE FUNCTION queue_now() RETURNS timestamptz
LANGUAGE sql AS $$ SELECT date_trunc('milliseconds', clock_timestamp()) $$;
