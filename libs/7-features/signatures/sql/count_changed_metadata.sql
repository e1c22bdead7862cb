-- Erasure is such a change, and a signature is erased before its row is deleted.
CREATE OR REPLACE FUNCTION count_changed_metadata() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM count_storage(NEW.organization_id, metadata_bytes(NEW.metadata) - metadata_bytes(OLD.metadata));
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER count_changed_metadata AFTER UPDATE OF metadata ON signatures
FOR EACH ROW WHEN (NEW.metadata <> OLD.metadata) EXECUTE FUNCTION count_changed_metadata();
