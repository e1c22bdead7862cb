-- The certificate that made a signature, and what the retry of an expired one needs.

ALTER TABLE signatures
  ADD COLUMN certificate jsonb,
  ADD COLUMN retryable_until timestamptz(3),
  ADD COLUMN retry_id text,
  ADD COLUMN retry_of text;
ALTER TYPE ended_signature ADD ATTRIBUTE retry_of text;
ALTER TABLE batches ADD COLUMN retry_of text;

-- An expired PDF has lost its options, so it cannot be retried. The other formats have none to lose.
UPDATE signatures SET retryable_until = completed_at + interval '168 hours'
WHERE status = 'ERROR' AND format <> 'pades' AND erased_at IS NULL
  AND error ->> 'name' = 'RATE_LIMITED' AND error #>> '{details,reason}' = 'expired'
  AND completed_at > now() - interval '168 hours';

CREATE INDEX signatures_retryable_until_idx ON signatures (retryable_until)
  WHERE retryable_until IS NOT NULL;
CREATE INDEX batches_retry_of_idx ON batches (retry_of) WHERE retry_of IS NOT NULL;
