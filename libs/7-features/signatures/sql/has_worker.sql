CREATE OR REPLACE FUNCTION has_worker(p_signer signers) RETURNS boolean
LANGUAGE sql AS $$ SELECT (p_signer.worker_seen_at > queue_now() - interval '5 seconds') IS TRUE $$;
