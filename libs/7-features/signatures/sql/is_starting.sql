-- A signer gives out slots unless it is paused, down, or has no worker to do the work.
CREATE OR REPLACE FUNCTION is_starting(p_signer signers, p_silence_seconds integer) RETURNS boolean
LANGUAGE sql AS $$
  SELECT NOT p_signer.paused AND p_signer.probe_at IS NULL AND has_worker(p_signer, p_silence_seconds)
$$;
