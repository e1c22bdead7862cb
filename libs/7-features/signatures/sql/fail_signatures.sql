-- Ends signatures with the same error.
CREATE OR REPLACE FUNCTION fail_signatures(p_ids text[], p_error jsonb) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM end_signatures(jsonb_object_agg(id, jsonb_build_object('error', p_error)), '{}')
  FROM unnest(p_ids) id;
END $$;
