-- Counts a report against `storage-bytes` for as long as it is stored.
CREATE OR REPLACE FUNCTION count_report() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM count_storage(organization_id, nullif(
    coalesce(octet_length(NEW.encrypted_report), 0) - coalesce(octet_length(OLD.encrypted_report), 0), 0))
  FROM workspaces WHERE id = coalesce(NEW.workspace_id, OLD.workspace_id);
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_report AFTER INSERT OR UPDATE OF encrypted_report OR DELETE
ON verifications FOR EACH ROW EXECUTE FUNCTION count_report();
