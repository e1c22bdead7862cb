-- What a signature's metadata counts against `storage-bytes`.
CREATE OR REPLACE FUNCTION metadata_bytes(p_metadata jsonb) RETURNS integer
LANGUAGE sql IMMUTABLE AS $$
  SELECT CASE WHEN p_metadata = '{}' THEN 0 ELSE octet_length(p_metadata::text) END
$$;
