import { KeyedLimit, pause } from '#lifecycle';

/** How many downloads may hold a whole segment at once. */
const MOST = { organization: 16, process: 64 };
const PAUSE_MS = 2;

/**
 * A download holds a slice until its client has taken it, which may be never. Reading whole
 * segments is faster than reading single chunks, so a limited number of downloads may do that.
 */
export class WideSlices {
  private readonly held = new Map<string, number>();
  private readonly pauses = new KeyedLimit(1);
  private total = 0;

  /** If there is room, answers the function that gives it back. */
  take(organizationId: string): (() => void) | undefined {
    const own = this.held.get(organizationId) ?? 0;
    if (own >= MOST.organization || this.total >= MOST.process) return undefined;
    this.add(organizationId, 1);
    return () => {
      this.add(organizationId, -1);
    };
  }

  /**
   * For a download that found no room. The system takes megabytes from each before it stalls, so
   * without a pause hundreds of them would keep the process and the store busy for seconds.
   */
  pauseInTurn(organizationId: string): Promise<unknown> {
    return this.pauses.run(organizationId, () => pause(PAUSE_MS));
  }

  private add(organizationId: string, count: number): void {
    const own = (this.held.get(organizationId) ?? 0) + count;
    if (own > 0) this.held.set(organizationId, own);
    else this.held.delete(organizationId);
    this.total += count;
  }
}
