-- A link that was used, replaced, revoked or withdrawn is not mailed any more.
CREATE OR REPLACE FUNCTION withdraw_link_mail() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM mails WHERE about = OLD.id AND status <> 'sent';
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER withdraw_link_mail AFTER DELETE OR UPDATE OF revoked_because ON links
FOR EACH ROW EXECUTE FUNCTION withdraw_link_mail();
