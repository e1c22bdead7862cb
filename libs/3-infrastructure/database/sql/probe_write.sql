-- A write that leaves nothing behind, and whose commit waits for the disk and for standbys like any
-- other. A small write fits into pages that exist, so only a new file shows that the disk is full.
CREATE OR REPLACE FUNCTION probe_write(p_tries_space boolean) RETURNS void
LANGUAGE plpgsql AS $$
DECLARE
  v_id uuid := gen_random_uuid();
BEGIN
  INSERT INTO write_probes VALUES (v_id);
  DELETE FROM write_probes WHERE id = v_id;
  IF p_tries_space AND has_database_privilege(current_database(), 'TEMPORARY') THEN
    CREATE TEMPORARY TABLE space_probe ON COMMIT DROP AS
      SELECT repeat('x', 1000) FROM generate_series(1, 1000);
  END IF;
END $$;
