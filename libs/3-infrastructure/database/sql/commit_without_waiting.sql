-- For steps that are simply made again if a crash loses them.
CREATE OR REPLACE FUNCTION commit_without_waiting() RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM set_config('synchronous_commit', 'off', true);
END $$;
