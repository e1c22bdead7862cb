-- Statistics gathered while a queue table was nearly empty make the planner scan and sort a backlog
-- of any size. Each statement in a pinned function can be answered by one index in the order that
-- it asks for, and these settings leave the planner no other choice. They also apply to the
-- functions that it calls.
CREATE OR REPLACE PROCEDURE pin_plans(VARIADIC p_functions regproc[])
LANGUAGE plpgsql AS $$
DECLARE
  v_function regproc;
BEGIN
  FOREACH v_function IN ARRAY p_functions LOOP
    EXECUTE format(
      'ALTER FUNCTION %s SET enable_seqscan = off SET enable_bitmapscan = off '
      'SET enable_sort = off SET enable_incremental_sort = off SET jit = off '
      'SET plan_cache_mode = force_generic_plan', v_function::regprocedure);
  END LOOP;
END $$;
