-- A pending delivery that is deleted takes its leased work with it.
CREATE OR REPLACE FUNCTION cancel_deleted_delivery() RETURNS trigger
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM cancel_work('delivery', OLD.id);
  RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER cancel_deleted_delivery AFTER DELETE ON deliveries
FOR EACH ROW WHEN (OLD.status = 'pending') EXECUTE FUNCTION cancel_deleted_delivery();
