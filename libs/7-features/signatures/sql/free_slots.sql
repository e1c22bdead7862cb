-- How many more calls the signer may have open, minus the slots promised to requests with a
-- one-time code whose wait ends before p_promised_before. After an outage, the signer takes one
-- call at a time until one succeeds.
CREATE OR REPLACE FUNCTION free_slots(p_signer signers, p_promised_before timestamptz) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
  v_now timestamptz := queue_now();
BEGIN
  RETURN CASE WHEN p_signer.outages > 0 THEN 1 ELSE p_signer.capacity END
    - (SELECT count(*) FROM slots WHERE signer = p_signer.name AND state <> 'free')
    - (SELECT count(*) FROM slot_requests
       WHERE signer = p_signer.name AND expires_at > v_now AND expires_at < p_promised_before);
END $$;
