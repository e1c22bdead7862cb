import type { IncomingMessage, ServerResponse } from 'node:http';

export interface Call {
  request: IncomingMessage;
  response: ServerResponse;
}

/**
 * One key's flood of the same call. It goes to the gate in rounds, in which only a few calls are
 * checked. Once one of those is refused, so are all that waited when the round began: they came
 * before that check and a refusal changes nothing, so a check of their own could have said the same.
 */
export class Flood {
  private waiting: Call[] = [];
  /** Those that waited when the round began. */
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

  /** Takes the gate's verdict on a call. Answers the calls that share it. */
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
    // Enough to use up the room that a round brings, and to meet a refusal.
    this.checksARound = Math.ceil(Math.max(this.checksARound / 2, this.passes * 1.5 + 1));
    this.waiting = this.followers.concat(this.waiting);
    this.followers = [];
    if (!this.isIdle) setImmediate(() => this.beginRound());
  }
}
