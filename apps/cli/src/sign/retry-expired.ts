import { ApiError, type Signature } from '#client';
import type { RunContext } from './run-context.js';

/**
 * Retries a batch's expired signatures once, without another upload. Returns the signatures in the
 * same order, with each expired one replaced by its finished retry.
 */
export async function retryExpired(
  batchId: string,
  signatures: Signature[],
  { client, terms, report, signal }: RunContext,
): Promise<Signature[]> {
  const { documentPassword, expiresInSeconds } = terms.options;
  const expired = signatures.filter(hasExpired).length;
  // Whoever gave --expires-in-seconds has said how long they will wait.
  if (expired === 0 || expiresInSeconds !== undefined) return signatures;

  report.retrying(expired);
  let batch;
  try {
    batch = await client.batches.retry(batchId, { documentPassword, signal });
  } catch (error) {
    // The files are then reported as expired, and a rerun sends them again.
    if (error instanceof ApiError) return signatures;
    throw error;
  }
  const retries = await client.batches.wait(batch, { signal });
  const byReference = new Map(retries.map((retry) => [retry.document.reference, retry]));
  return signatures.map((each) => byReference.get(each.document.reference) ?? each);
}

function hasExpired({ error }: Signature): boolean {
  return error?.name === 'RATE_LIMITED' && error.details.reason === 'expired';
}
