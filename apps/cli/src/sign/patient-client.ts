import { type Me, Quillgate, RateLimited, type Retry } from '#client';
import { CommandError } from '../command-error.js';
import type { Connection } from '../connection.js';
import type { Progress } from './progress.js';

/**
 * Fewer failures than this count as a brief glitch, so a wrong address fails in a second or two.
 */
const HICCUP_ATTEMPTS = 3;
/** Longer than an attempt and the back-off after it. */
const OUTAGE_GAP_MS = 60_000;
const MAX_OUTAGE_MS = 5 * 60_000;

/** Waits as long as limits and the queue ask it to, but not for a service that is gone. */
export async function patientClient(
  { url, secret }: Connection,
  progress: Progress,
): Promise<{ client: Quillgate; me: Me }> {
  let hasAnswered = false;
  let outage = { since: 0, seenAt: -Infinity };

  const onRetry = ({ error, attempt }: Retry): void => {
    const now = performance.now();
    if (!(error instanceof RateLimited)) {
      if (!hasAnswered && attempt >= HICCUP_ATTEMPTS) throw error;
      outage = { since: now - outage.seenAt > OUTAGE_GAP_MS ? now : outage.since, seenAt: now };
      // Also require repeated attempts of one call, or occasional failures would add up to an
      // outage.
      if (now - outage.since > MAX_OUTAGE_MS && attempt >= HICCUP_ATTEMPTS) throw error;
    }
    if (hasAnswered && attempt === HICCUP_ATTEMPTS) progress.note(`Waiting: ${error.message}`);
  };

  if (!/^[\x21-\x7e]+$/.test(secret)) throw new CommandError('QGW_API_KEY is not an API key.');
  const client = new Quillgate({ url, apiKey: secret, deadlineMs: Infinity, onRetry });
  const me = await client.me();
  hasAnswered = true;
  return { client, me };
}
