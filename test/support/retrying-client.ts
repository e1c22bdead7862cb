import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Answer, ApiClient } from './api-client.js';

const CALL_MS = 30_000;
const TOTAL_MS = 90_000;
const FIRST_BACKOFF_MS = 50;
const MAX_BACKOFF_MS = 1000;

/** A client as the docs ask for one, which goes round several API processes. */
export class RetryingClient {
  /** How each attempt ended, the retried ones too. */
  readonly attempts: (number | 'network error' | 'timeout')[] = [];
  private readonly open = new Set<{ url: string }>();
  private readonly closed = new AbortController();
  private turn = 0;

  constructor(private readonly apis: { url: string }[]) {}

  openCallsAt(api: { url: string }) {
    return [...this.open].filter(({ url }) => url === api.url).length;
  }

  /** Every attempt carries the same Idempotency-Key. Answers the first that is not to be retried. */
  async post(secret: string, path: string, body: unknown, headers: Record<string, string> = {}) {
    const keyed = { 'Idempotency-Key': randomUUID(), ...headers };
    const deadline = Date.now() + TOTAL_MS;
    for (let retries = 0; ; retries++) {
      const answer = await this.attempt(secret, path, body, keyed);
      if (answer && !shouldRetry(answer)) return answer;
      if (Date.now() > deadline) {
        throw new Error(`POST ${path} was still failing: ${answer?.body?.message ?? 'no answer'}`);
      }
      await sleep(delayMs(answer, retries));
      this.closed.signal.throwIfAborted();
    }
  }

  /** Makes the POSTs that still retry give up. */
  close() {
    this.closed.abort();
  }

  private async attempt(
    secret: string,
    path: string,
    body: unknown,
    headers: Record<string, string>,
  ) {
    const call = { url: this.apis[this.turn++ % this.apis.length]!.url };
    const timeout = AbortSignal.timeout(CALL_MS);
    this.open.add(call);
    const answer = await new ApiClient(call.url, secret)
      .call('POST', path, body, headers, timeout)
      .catch(() => undefined);
    this.open.delete(call);
    this.attempts.push(answer?.status ?? (timeout.aborted ? 'timeout' : 'network error'));
    return answer;
  }
}

function shouldRetry({ status, headers }: Answer) {
  const advice = headers.get('QGW-Should-Retry');
  return advice ? advice === 'true' : status === 408 || status === 429 || status >= 500;
}

function delayMs(answer: Answer | undefined, retries: number) {
  const jitter = Math.random() * Math.min(MAX_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** retries);
  return Number(answer?.headers.get('Retry-After') ?? 0) * 1000 + jitter;
}
