-- Every document of some requests, in the order sent.
CREATE OR REPLACE FUNCTION documents_of(p_requests jsonb) RETURNS TABLE (request jsonb, document jsonb)
LANGUAGE sql IMMUTABLE AS $$
  SELECT request, document
  FROM jsonb_array_elements(p_requests) request, jsonb_array_elements(request -> 'documents') document
$$;
