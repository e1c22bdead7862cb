-- Adds events to an organization's chain, if it still has the p_lines lines that their hashes were
-- computed from. Otherwise another process was first, and nothing changes. Only this function takes
-- the lock: whoever records an event never waits for it.
CREATE OR REPLACE FUNCTION extend_audit_chain(
  p_organization_id text, p_lines integer, p_ids text[], p_hashes text[]
) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_lines integer;
BEGIN
  PERFORM pg_advisory_xact_lock(hashtextextended('audit ' || p_organization_id, lock_space()));
  SELECT line INTO v_lines FROM audit_events
  WHERE organization_id = p_organization_id AND line IS NOT NULL ORDER BY line DESC LIMIT 1;
  IF coalesce(v_lines, 0) <> p_lines THEN RETURN; END IF;

  FOR i IN 1 .. cardinality(p_ids) LOOP
    UPDATE audit_events SET line = p_lines + i, hash = decode(p_hashes[i], 'hex')
    WHERE id = p_ids[i];
  END LOOP;
END $$;

CALL pin_plans('extend_audit_chain');
