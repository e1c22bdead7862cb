-- Makes due work ready, including work whose lease has lapsed, and puts its organizations in line.
-- It takes p_step of the oldest and p_step of the newest, so that new work does not wait for a
-- flood of old work. True if more may be due. The caller holds the lock of grant_work.
CREATE OR REPLACE FUNCTION line_up_work(p_kind text, p_now timestamptz, p_step integer) RETURNS boolean
LANGUAGE plpgsql AS $$
DECLARE
  v_ids text[] := ARRAY(
    SELECT id FROM leased_work WHERE kind = p_kind AND state <> 'ready' AND due_at <= p_now
    ORDER BY due_at LIMIT p_step FOR NO KEY UPDATE SKIP LOCKED);
  v_is_full boolean := cardinality(v_ids) = p_step;
BEGIN
  IF cardinality(v_ids) = 0 THEN RETURN false; END IF;
  IF v_is_full THEN
    v_ids := v_ids || ARRAY(
      SELECT id FROM leased_work WHERE kind = p_kind AND state <> 'ready' AND due_at <= p_now
      ORDER BY due_at DESC LIMIT p_step FOR NO KEY UPDATE SKIP LOCKED);
  END IF;

  WITH ready AS (
    UPDATE leased_work SET state = 'ready', token = NULL WHERE id = ANY (v_ids) AND kind = p_kind
    RETURNING organization_id, due_at
  )
  INSERT INTO work_turns AS t (organization_id, kind, quiet_at)
  SELECT organization_id, p_kind, max(due_at) FROM ready GROUP BY 1 ORDER BY min(due_at)
  ON CONFLICT (organization_id, kind) DO UPDATE SET quiet_at = excluded.quiet_at
  WHERE t.quiet_at < excluded.quiet_at;
  RETURN v_is_full;
END $$;
