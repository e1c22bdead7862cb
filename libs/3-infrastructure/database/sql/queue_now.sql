-- The queue's clock. Every machine reads it here, so their own clocks do not matter.
CREATE OR REPLACE FUNCTION queue_now() RETURNS timestamptz
LANGUAGE sql AS $$ SELECT date_trunc('milliseconds', clock_timestamp()) $$;
