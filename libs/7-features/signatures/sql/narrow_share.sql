-- The slots that are left to an organization whose PDFs queue for its thread.
CREATE OR REPLACE FUNCTION narrow_share(p_capacity integer) RETURNS integer
LANGUAGE sql IMMUTABLE AS $$ SELECT greatest(1, p_capacity / 4) $$;
