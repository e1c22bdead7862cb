-- How many of an organization's signatures at one priority wait for a timestamp or validation data.
CREATE OR REPLACE FUNCTION awaiting_timestamp(p_organization_id text, p_priority priority)
RETURNS integer
LANGUAGE plpgsql AS $$
BEGIN
  RETURN (
    SELECT coalesce(sum(total), 0) FROM signed_value_counts
    WHERE organization_id = p_organization_id AND priority = p_priority);
END $$;
