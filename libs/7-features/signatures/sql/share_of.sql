-- A fraction of a signer's slots: rounded down, and at least one.
CREATE OR REPLACE FUNCTION share_of(p_capacity integer, p_share float8) RETURNS integer
LANGUAGE sql IMMUTABLE AS $$ SELECT greatest(1, floor(p_capacity * p_share)::integer) $$;
