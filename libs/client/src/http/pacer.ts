import type { Answer } from './exchange.js';

const SECOND_MS = 1000;
/** After this long, the service is assumed to have counted a request, even without a response. */
const ARRIVAL_MS = 500;
const ONE_SECOND_WINDOW = /;\s*q=(\d+);\s*w=1\b/g;

interface Place {
  sentAt: number;
  /** When the request no longer counts in the one-second windows. */
  freeAt: number;
}

/**
 * Releases the requests of one rate limit class in order, as fast as the rate limit headers allow.
 */
export class Pacer {
  private readonly waiting = new Set<(place: Place) => void>();
  private timer: NodeJS.Timeout | undefined;
  private open = 0;
  private recent: Place[] = [];
  private perSecond = Infinity;
  /**
   * Until the first response, assume that the one-minute window has room for exactly one request.
   */
  private remaining = 0;
  private resetAt = 0;
  private learnedAt = -1;

  async run(send: () => Promise<Answer>, signal: AbortSignal): Promise<Answer> {
    const place = await this.nextPlace(signal);
    try {
      const answer = await send();
      this.learn(answer, place);
      return answer;
    } finally {
      place.freeAt = Math.min(place.freeAt, performance.now() + SECOND_MS);
      this.open--;
      this.release();
    }
  }

  private nextPlace(signal: AbortSignal): Promise<Place> {
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const leave = (): void => {
        this.waiting.delete(go);
        this.release();
        reject(signal.reason as Error);
      };
      const go = (place: Place): void => {
        signal.removeEventListener('abort', leave);
        resolve(place);
      };
      signal.addEventListener('abort', leave, { once: true });
      this.waiting.add(go);
      this.release();
    });
  }

  private release(): void {
    clearTimeout(this.timer);
    for (const go of this.waiting) {
      const now = performance.now();
      this.recent = this.recent.filter(({ freeAt }) => freeAt > now);
      const isMinuteFull = this.remaining <= this.open;
      const isSecondFull = this.recent.length >= this.perSecond;
      const readyAt = Math.max(
        isMinuteFull ? this.resetAt : 0,
        isSecondFull ? Math.min(...this.recent.map(({ freeAt }) => freeAt)) : 0,
      );
      if (readyAt > now) {
        this.timer = setTimeout(() => this.release(), Math.ceil(readyAt - now));
        return;
      }
      // The reset time guarantees room for one request. Its response will say how much room there
      // is.
      if (isMinuteFull) this.resetAt = now + SECOND_MS;
      const place = { sentAt: now, freeAt: now + ARRIVAL_MS + SECOND_MS };
      this.recent.push(place);
      this.open++;
      this.waiting.delete(go);
      go(place);
    }
  }

  private learn({ status, headers }: Answer, { sentAt }: Place): void {
    const policy = String(headers['ratelimit-policy'] ?? '');
    // A full backlog affects one lane, and must not hold back requests for the other.
    if (policy.startsWith('"backlog"')) return;
    if (policy) {
      const quotas = [...policy.matchAll(ONE_SECOND_WINDOW)].map(([, quota]) => Number(quota));
      this.perSecond = Math.max(1, Math.min(...quotas));
    }

    const remaining = Number(headers['ratelimit-remaining'] ?? (status < 400 ? Infinity : NaN));
    // Responses can arrive out of order. Among concurrent requests, the lowest count is the latest.
    const isNewer = sentAt > this.learnedAt || remaining < this.remaining;
    if (Number.isNaN(remaining) || !isNewer) return;
    this.remaining = remaining;
    this.learnedAt = performance.now();
    this.resetAt = this.learnedAt + (Number(headers['ratelimit-reset']) || 0) * SECOND_MS;
  }
}
