-- For the metrics: a signature may end in any process, and just before that dies. It never waits:
-- if every shard is in use, it adds one. So shards are as few as connections.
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
