-- Deletes up to p_limit of a deleted workspace's events. Returns how many, or null once none is
-- left. An event must be drained first, since that is what deletes its callbacks.
CREATE OR REPLACE FUNCTION delete_events(p_workspace_id text, p_limit integer) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_count integer;
BEGIN
  WITH drained AS (
    -- Written as a range, so that only the index by workspace can give this order.
    SELECT id FROM events
    WHERE workspace_id BETWEEN p_workspace_id AND p_workspace_id AND drained_at IS NOT NULL
    ORDER BY workspace_id, drained_at LIMIT p_limit
  ), deleted AS (
    DELETE FROM events WHERE id = ANY (ARRAY(SELECT id FROM drained)) RETURNING 1
  )
  SELECT count(*) INTO v_count FROM deleted
  HAVING EXISTS (SELECT FROM drained)
    OR EXISTS (SELECT FROM events WHERE workspace_id = p_workspace_id AND drained_at IS NULL);
  RETURN v_count;
END $$;

CALL pin_plans('delete_events');
