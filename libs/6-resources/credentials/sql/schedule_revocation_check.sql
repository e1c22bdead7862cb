-- Keeps a credential's leased work in step with its next_check_at, whoever writes that.
CREATE OR REPLACE FUNCTION schedule_revocation_check() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.next_check_at IS NULL THEN
    PERFORM cancel_work('revocation-check', OLD.id);
  ELSE
    PERFORM schedule_work('revocation-check', NEW.id, organization_id, NEW.next_check_at)
    FROM workspaces WHERE id = NEW.workspace_id;
  END IF;
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER schedule_revocation_check
AFTER INSERT OR UPDATE OF next_check_at OR DELETE ON credentials
FOR EACH ROW EXECUTE FUNCTION schedule_revocation_check();
