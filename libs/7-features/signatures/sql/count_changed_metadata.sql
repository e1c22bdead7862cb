-- Counts a change of metadata against `storage-bytes`. Erasing a signature is such a change.
-- Deleting its row is not: delete_signatures counts that.
CREATE OR REPLACE FUNCTION count_changed_metadata() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM count_storage(NEW.organization_id, metadata_bytes(NEW.metadata) - metadata_bytes(OLD.metadata));
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_changed_metadata AFTER UPDATE OF metadata ON signatures
FOR EACH ROW WHEN (NEW.metadata <> OLD.metadata) EXECUTE FUNCTION count_changed_metadata();
