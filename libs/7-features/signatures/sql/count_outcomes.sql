-- Counts outcomes for the metrics. The count is in the database because a signature may end in any
-- process, even just before that process dies.
-- It never waits for a lock: if every shard is locked, it adds a shard. So there are no more shards
-- than connections.
CREATE OR REPLACE FUNCTION count_outcomes(p_signer text, p_outcome text, p_count bigint) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
  UPDATE outcome_counts SET total = total + p_count
  WHERE signer = p_signer AND outcome = p_outcome AND shard = (
    SELECT shard FROM outcome_counts WHERE signer = p_signer AND outcome = p_outcome
    LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED);
  IF NOT FOUND THEN
    INSERT INTO outcome_counts (signer, outcome, total) VALUES (p_signer, p_outcome, p_count);
  END IF;
END $$;
