-- Removes an object from loose_objects as a blob takes it over, and returns its store. Fails
-- if the sweep has already marked the object for deletion.
CREATE OR REPLACE FUNCTION adopt_object(p_id text) RETURNS content_place
LANGUAGE plpgsql AS $$
DECLARE
  v_store content_place;
BEGIN
  DELETE FROM loose_objects WHERE id = p_id AND NOT doomed RETURNING store INTO v_store;
  -- As for any lost race, the client is told to retry.
  IF NOT FOUND THEN RAISE serialization_failure USING MESSAGE = 'object-swept'; END IF;
  RETURN v_store;
END $$;
