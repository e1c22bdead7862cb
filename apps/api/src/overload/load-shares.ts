export type Urgency = 'bulk' | 'change' | 'read';

/**
 * When the event-loop delay exceeds `delayMs`, the organizations that cause the load share `open`
 * concurrent requests. Some requests always pass, because refusals take time too, so the delay may
 * last as long as the flood does.
 */
const SHEDDING: Record<Urgency, { delayMs: number; open: number }> = {
  bulk: { delayMs: 25, open: 4 },
  change: { delayMs: 50, open: 32 },
  read: { delayMs: 200, open: 64 },
};
/**
 * An organization counts as causing the load if it sends at least this fraction of what the busiest
 * one sends.
 */
const HEAVY_SHARE = 1 / 4;

interface Load {
  /** Recent requests, including refused ones. Each call of `age` halves it. */
  recent: number;
  open: Record<Urgency, number>;
}

/**
 * Tracks which organizations cause this process's load. Under overload, their requests are shed
 * first.
 */
export class LoadShares {
  private readonly loads = new Map<string, Load>();
  private heavyFrom = Infinity;
  private heavyCount = 1;

  count(organizationId: string): void {
    this.loadOf(organizationId).recent++;
  }

  /** Returns a function to call when the request ends, or `undefined` if the request is shed. */
  enter(organizationId: string, urgency: Urgency, delayMs: number): (() => void) | undefined {
    const { recent, open } = this.loadOf(organizationId);
    const rule = SHEDDING[urgency];
    const isHeavy = recent >= this.heavyFrom;
    if (delayMs > rule.delayMs && isHeavy && open[urgency] >= rule.open / this.heavyCount) return;
    open[urgency]++;
    return () => void open[urgency]--;
  }

  /** Must be called at a fixed interval. */
  age(): void {
    let busiest = 0;
    for (const [id, load] of this.loads) {
      load.recent = Math.floor(load.recent / 2);
      busiest = Math.max(busiest, load.recent);
      if (load.recent === 0 && !Object.values(load.open).some(Boolean)) this.loads.delete(id);
    }
    this.heavyFrom = busiest * HEAVY_SHARE;
    const heavy = [...this.loads.values()].filter(({ recent }) => recent >= this.heavyFrom);
    this.heavyCount = Math.max(1, heavy.length);
  }

  private loadOf(organizationId: string): Load {
    let load = this.loads.get(organizationId);
    if (!load) {
      load = { recent: 0, open: { bulk: 0, change: 0, read: 0 } };
      this.loads.set(organizationId, load);
    }
    return load;
  }
}
