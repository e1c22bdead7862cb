-- How many slots an organization may hold while its PDFs wait for its thread.
CREATE OR REPLACE FUNCTION narrow_share(p_capacity integer, p_share float8) RETURNS integer
LANGUAGE sql IMMUTABLE AS $$ SELECT greatest(1, floor(p_capacity * p_share)::integer) $$;
