-- A grant locks lanes in turn order, so waiting for one lane while holding another could deadlock.
-- If any is locked, this lets go of the others, and waits for the signer's lock instead.
CREATE OR REPLACE FUNCTION lengthen_lanes_together(p_signer text, p_ids integer[], p_counts integer[])
RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM lanes WHERE id = ANY (p_ids) FOR NO KEY UPDATE NOWAIT;
  PERFORM lengthen_lanes(p_ids, p_counts);
EXCEPTION WHEN lock_not_available THEN
  PERFORM lock_signer(p_signer);
  PERFORM lengthen_lanes(p_ids, p_counts);
END $$;
