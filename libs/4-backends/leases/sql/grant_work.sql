-- Leases the work that starts now to one worker, which has p_room free places. Answers
-- {leases: [{id, organizationId, isQuiet}], hasMore}. `WorkLimits` and `GRANT` in work-policy.ts
-- explain the fields of p_limits. p_own_open names the organization of each lease that the worker
-- holds, if caps are counted for each worker. If it is null, they are counted over all workers.
--
-- It looks only at the front of the line, and at the quiet organizations whose work came due last.
-- So its cost depends on p_room, and not on the backlog or the length of the line. Among those, the
-- organization with the fewest open leases goes first, and within it the receiver with the fewest.
CREATE OR REPLACE FUNCTION grant_work(
  p_kind text, p_token text, p_lease_seconds integer, p_room integer, p_own_open text[], p_limits jsonb
) RETURNS jsonb
LANGUAGE plpgsql AS $$
DECLARE
  v_per_organization integer := p_limits -> 'perOrganization';
  v_per_receiver integer := p_limits -> 'perReceiver';
  v_for_idle_receivers integer := p_limits -> 'keptForIdleReceivers';
  v_for_idle integer := p_limits -> 'keptForIdleOrganizations';
  v_for_quiet integer := p_limits -> 'keptForQuietOrganizations';
  v_quiet_backlog integer := p_limits -> 'quietBacklog';
  v_window integer := p_limits -> 'window';
  v_now timestamptz;
  v_fresh_since timestamptz;
  v_has_more boolean;
  v_seen text[];
  v_busy text[];
  v_backlogged text[];
  v_served text[];
  v_leases jsonb;
BEGIN
  PERFORM pg_advisory_xact_lock(hashtext('grant_work') # lock_space(), hashtext(p_kind)),
    commit_without_waiting();
  v_now := queue_now();
  v_fresh_since := v_now - make_interval(secs => (p_limits -> 'freshSeconds')::integer);
  v_has_more := line_up_work(p_kind, v_now, (p_limits -> 'dueStep')::integer);
  PERFORM FROM work_turns WHERE kind = p_kind ORDER BY turn LIMIT 1;
  IF NOT FOUND THEN RETURN jsonb_build_object('leases', '[]'::jsonb, 'hasMore', v_has_more); END IF;

  WITH front AS (
    SELECT organization_id, quiet_at, row_number() OVER () AS rank, false AS is_fresh FROM (
      SELECT * FROM work_turns WHERE kind = p_kind ORDER BY turn
      LIMIT CASE WHEN p_room > v_for_quiet THEN greatest(v_window, p_room - v_for_quiet) ELSE 0 END
    ) t
  ), latest AS (
    SELECT organization_id, quiet_at, row_number() OVER (), quiet_at > v_fresh_since FROM (
      SELECT * FROM work_turns WHERE kind = p_kind AND quiet_at IS NOT NULL
      ORDER BY quiet_at DESC LIMIT v_window
    ) t
  ), seen AS MATERIALIZED (
    SELECT organization_id, min(rank) AS rank, bool_or(is_fresh) AS is_fresh,
      CASE WHEN max(quiet_at) IS NULL THEN true
        ELSE count_due_work(p_kind, organization_id, v_now, v_quiet_backlog + 1) > v_quiet_backlog
      END AS has_backlog,
      CASE WHEN p_own_open IS NULL THEN ARRAY(
        SELECT receiver FROM leased_work w
        WHERE kind = p_kind AND w.organization_id = t.organization_id AND state = 'leased'
        ORDER BY receiver)
      ELSE array_fill(''::text, ARRAY[cardinality(array_positions(p_own_open, organization_id))])
      END AS open
    FROM (TABLE front UNION ALL TABLE latest) t GROUP BY organization_id
  ), placed AS (
    -- `place` is how many the organization has open once this row has started.
    SELECT w.*, rank, is_fresh AND NOT has_backlog AS is_quiet,
      cardinality(open) + row_number() OVER (PARTITION BY organization_id ORDER BY depth, due_at) AS place
    FROM seen, next_work(p_kind, organization_id, open, v_per_receiver, 2 * v_per_organization) w
  ), allowed AS (
    SELECT *, p_room - CASE WHEN place > 1 THEN v_for_idle WHEN is_quiet THEN 0 ELSE v_for_quiet END AS room
    FROM placed
    WHERE place <= v_per_organization - CASE depth WHEN 1 THEN 0 ELSE v_for_idle_receivers END
  ), chosen AS MATERIALIZED (
    -- The front and the latest share each rank. Chance decides between them, so neither starves.
    SELECT * FROM (
      SELECT id, is_quiet, room, row_number() OVER (ORDER BY place, rank, random()) AS turn
      FROM allowed WHERE room > 0
    ) ordered WHERE turn <= room
  ), leased AS (
    UPDATE leased_work
    SET state = 'leased', token = p_token, due_at = v_now + make_interval(secs => p_lease_seconds)
    WHERE kind = p_kind AND id = ANY (ARRAY(
      -- IS TRUE keeps the planner off the index of ready work.
      SELECT id FROM leased_work
      WHERE id = ANY (ARRAY(SELECT id FROM chosen)) AND kind = p_kind AND (state = 'ready') IS TRUE
      FOR NO KEY UPDATE SKIP LOCKED
    ))
    RETURNING id, organization_id
  )
  SELECT ARRAY(SELECT organization_id FROM seen),
    ARRAY(SELECT organization_id FROM seen WHERE cardinality(open) > 0),
    ARRAY(SELECT organization_id FROM seen WHERE has_backlog),
    array_agg(organization_id),
    coalesce(jsonb_agg(jsonb_build_object(
      'id', id, 'organizationId', organization_id,
      'isQuiet', id IN (SELECT id FROM chosen WHERE is_quiet)
    )), '[]')
  INTO v_seen, v_busy, v_backlogged, v_served, v_leases FROM leased;

  -- An organization with nothing left leaves the line, and one with work open goes to the back.
  -- IS TRUE keeps the planner on the primary key.
  DELETE FROM work_turns
  WHERE (kind = p_kind) IS TRUE AND organization_id = ANY (ARRAY(
    SELECT id FROM unnest(v_seen) id WHERE count_ready_work(p_kind, id, 1) = 0));
  -- If all that it saw had been cancelled, others may wait behind them.
  v_has_more := v_has_more OR FOUND AND v_served IS NULL;
  UPDATE work_turns SET turn = DEFAULT
  WHERE (kind = p_kind) IS TRUE AND organization_id = ANY (v_busy || v_served);
  UPDATE work_turns SET quiet_at = NULL
  WHERE (kind = p_kind AND quiet_at IS NOT NULL) IS TRUE AND organization_id = ANY (v_backlogged);
  RETURN jsonb_build_object('leases', v_leases, 'hasMore', v_has_more);
END $$;

CALL pin_plans('grant_work');
