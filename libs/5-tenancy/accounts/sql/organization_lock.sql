-- The key of the advisory lock that lock_organization takes.
CREATE OR REPLACE FUNCTION organization_lock(p_id text) RETURNS bigint
LANGUAGE sql STABLE AS $$ SELECT hashtextextended(p_id, lock_space()) $$;
