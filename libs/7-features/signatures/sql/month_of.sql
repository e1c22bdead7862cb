-- The first day of a time's UTC month.
CREATE OR REPLACE FUNCTION month_of(p_time timestamptz) RETURNS date
LANGUAGE sql IMMUTABLE AS $$ SELECT date_trunc('month', p_time AT TIME ZONE 'UTC')::date $$;
