import type { IncomingMessage, ServerResponse } from 'node:http';

export interface Call {
  request: IncomingMessage;
  response: ServerResponse;
}

/**
 * A flood of identical calls from one key. The calls are handled in rounds, and the gate checks
 * only a few in each round. If it refuses one, all calls that were waiting when the round began are
 * refused too. This is correct because they arrived before that check and a refusal changes no
 * state, so their own checks could have had the same result.
 */
export class Flood {
  private waiting: Call[] = [];
  /** The unchecked calls that were waiting when the round began. */
  private followers: Call[] = [];
  private readonly checked = new Set<IncomingMessage>();
  private checksARound = 1;
  private passes = 0;

  constructor(private readonly check: (call: Call) => void) {}

  get isIdle(): boolean {
    return this.waiting.length === 0 && this.checked.size === 0;
  }

  join(call: Call): void {
    if (this.isIdle) setImmediate(() => this.beginRound());
    this.waiting.push(call);
  }

  /** Records the gate's decision on a call, and returns the other calls that it applies to. */
  settle(request: IncomingMessage, isRefused: boolean): Call[] {
    if (!this.checked.delete(request)) return [];
    const sharers = isRefused ? this.followers.splice(0) : [];
    if (!isRefused) this.passes++;
    if (this.checked.size === 0) this.endRound();
    return sharers;
  }

  private beginRound(): void {
    const leaders = this.waiting.splice(0, this.checksARound);
    this.followers = this.waiting.splice(0);
    this.passes = 0;
    for (const { request } of leaders) this.checked.add(request);
    for (const call of leaders) this.check(call);
  }

  private endRound(): void {
    // Check enough calls to use up the capacity that frees up during a round, and to get a refusal.
    this.checksARound = Math.ceil(Math.max(this.checksARound / 2, this.passes * 1.5 + 1));
    this.waiting = this.followers.concat(this.waiting);
    this.followers = [];
    if (!this.isIdle) setImmediate(() => this.beginRound());
  }
}
