-- True if a worker has reported for the signer within p_silence_seconds.
CREATE OR REPLACE FUNCTION has_worker(p_signer signers, p_silence_seconds integer) RETURNS boolean
LANGUAGE sql AS $$
  SELECT (p_signer.worker_seen_at > queue_now() - make_interval(secs => p_silence_seconds)) IS TRUE
$$;
