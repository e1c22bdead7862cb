import pLimit from 'p-limit';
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
  private readonly pausing = new Map<string, number>();
  private readonly pauses = new KeyedLimit(1);
  private readonly crowdedPauses = pLimit(1);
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
   * Organizations with many such downloads share one line, which caps their cost in sum.
   */
  async pauseInTurn(organizationId: string): Promise<void> {
    const rest = (): Promise<unknown> => pause(PAUSE_MS);
    addTo(this.pausing, organizationId, 1);
    await this.pauses.run(organizationId, () =>
      this.pausing.get(organizationId)! > MOST.organization ? this.crowdedPauses(rest) : rest(),
    );
    addTo(this.pausing, organizationId, -1);
  }

  private add(organizationId: string, count: number): void {
    addTo(this.held, organizationId, count);
    this.total += count;
  }
}

function addTo(counts: Map<string, number>, key: string, change: number): void {
  const count = (counts.get(key) ?? 0) + change;
  if (count > 0) counts.set(key, count);
  else counts.delete(key);
}
