-- Turns off synchronous commit, for steps that are simply repeated if a crash loses them.
CREATE OR REPLACE FUNCTION commit_without_waiting() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('synchronous_commit', 'off', true);
END $$;
