-- Serializes an organization's admissions and uploads. The lock is held until the commit, so only a
-- statement that is its own transaction may take it.
CREATE OR REPLACE FUNCTION lock_organization(p_id text) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_advisory_xact_lock(organization_lock(p_id));
END $$;
