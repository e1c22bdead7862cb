-- Leases a value that is due, interactive before bulk, of the first organization after p_after
-- that has one and is not in p_full. It hops between organizations, past any number of values.
CREATE OR REPLACE FUNCTION take_signed(p_after text, p_full text[], p_token text, p_lease_seconds integer)
RETURNS SETOF signed_values
LANGUAGE plpgsql ROWS 1 AS $$
DECLARE
  v_now timestamptz := queue_now();
  v_organization_id text := p_after;
  v_priority priority;
  v_id text;
BEGIN
  PERFORM commit_without_waiting();
  LOOP
    SELECT organization_id INTO v_organization_id FROM signed_values
    WHERE organization_id > v_organization_id ORDER BY organization_id LIMIT 1;
    EXIT WHEN NOT FOUND;
    CONTINUE WHEN v_organization_id = ANY (p_full);
    FOREACH v_priority IN ARRAY '{interactive,bulk}'::priority[] LOOP
      SELECT signature_id INTO v_id FROM signed_values
      WHERE organization_id = v_organization_id AND priority = v_priority AND due_at <= v_now
      ORDER BY due_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED;
      CONTINUE WHEN NOT FOUND;
      RETURN QUERY UPDATE signed_values
        SET token = p_token, due_at = v_now + make_interval(secs => p_lease_seconds)
        WHERE signature_id = v_id RETURNING *;
      RETURN;
    END LOOP;
  END LOOP;
END $$;

CALL pin_plans('take_signed');
