import type { IncomingMessage, ServerResponse } from 'node:http';

export interface Call {
  request: IncomingMessage;
  response: ServerResponse;
}

/** A refusal of the gate that other calls can get too, for a short time. */
export interface Shareable {
  isFresh(): boolean;
  share(calls: Call[]): void;
}

type Round = Record<'size' | 'probes' | 'passed' | 'refused', number>;

/** After a refusal, the gate is not probed for this long. Each check costs as much as five copies. */
const REST_MS = 10;
/** What is left of the reserve after each rest. It then covers a few rests without new calls. */
const RESERVE_DECAY = 0.8;

/**
 * A flood of identical calls from one key. The gate checks them in rounds: one for each accepted
 * call that has ended, and a few probes for any other room. A reserve of calls waits for the next
 * rounds, and the rest share the gate's latest refusal. If it has refused none lately, all wait.
 */
export class Flood {
  refusal?: Shareable;
  private readonly waiting: Call[] = [];
  private round?: Round;
  /** Accepted calls that have ended, and whose places are probably free. */
  private ended = 0;
  private reserve = 0;
  private probes = 1;
  private isResting = false;
  private isScheduled = false;

  /** @param check Sends a call to the gate, whose decision must be given to `settle`. */
  constructor(private readonly check: (call: Call) => void) {}

  get isIdle(): boolean {
    return this.waiting.length === 0 && !this.round;
  }

  join(call: Call): void {
    this.waiting.push(call);
    this.schedule();
  }

  settle(isRefused: boolean): void {
    this.round![isRefused ? 'refused' : 'passed']++;
    if (isRefused) this.rest();
    this.schedule();
  }

  /** A call that was not refused has been answered. */
  end(): void {
    this.ended++;
    this.reserve++;
    this.schedule();
  }

  private rest(): void {
    if (this.isResting) return;
    this.isResting = true;
    setTimeout(() => {
      this.isResting = false;
      this.reserve *= RESERVE_DECAY;
      this.schedule();
    }, REST_MS);
  }

  /** By the end of this turn of the event loop, a small body has arrived too. */
  private schedule(): void {
    if (this.isScheduled) return;
    this.isScheduled = true;
    setImmediate(() => {
      this.isScheduled = false;
      this.advance();
    });
  }

  private advance(): void {
    const { round } = this;
    if (round && round.passed + round.refused === round.size) this.endRound(round);
    if (!this.round) this.beginRound();
    const kept = this.probes + Math.floor(this.reserve);
    if (this.waiting.length > kept && this.refusal?.isFresh()) {
      this.refusal.share(this.waiting.splice(kept));
    }
  }

  private beginRound(): void {
    const probes = this.isResting ? 0 : this.probes;
    const calls = this.takeWaiting(this.ended + probes);
    if (calls.length === 0) return;
    this.round = { size: calls.length, probes, passed: 0, refused: 0 };
    for (const call of calls) this.check(call);
  }

  /** A call whose client has hung up is dropped: it would use up room, and hold up the others. */
  private takeWaiting(most: number): Call[] {
    const calls: Call[] = [];
    let seen = 0;
    while (calls.length < most && seen < this.waiting.length) {
      const call = this.waiting[seen++]!;
      if (call.request.socket.writable) calls.push(call);
    }
    this.waiting.splice(0, seen);
    return calls;
  }

  private endRound({ probes, passed, refused }: Round): void {
    const otherRoom = Math.max(0, passed - this.ended);
    this.probes = Math.ceil(Math.max(this.probes / 2, otherRoom * 1.5 + 1));
    this.ended = Math.max(0, this.ended - passed - Math.max(0, refused - probes));
    this.round = undefined;
  }
}
