export type Urgency = 'bulk' | 'change' | 'read';

/**
 * Past `delayMs` of event-loop delay, the organizations that cause the load share `open` requests.
 * Some always pass: refusals take time too, so the delay may last as long as the flood does.
 */
const SHEDDING: Record<Urgency, { delayMs: number; open: number }> = {
  bulk: { delayMs: 25, open: 4 },
  change: { delayMs: 50, open: 32 },
  read: { delayMs: 200, open: 64 },
};
/** An organization causes the load if it sends at least this much of what the busiest does. */
const HEAVY_SHARE = 1 / 4;

interface Load {
  /** Requests, refused ones included. It halves at each `age`. */
  recent: number;
  open: Record<Urgency, number>;
}

/** Who causes this process's load, and so whose requests go first when there are too many. */
export class LoadShares {
  private readonly loads = new Map<string, Load>();
  private heavyFrom = Infinity;
  private heavyCount = 1;

  count(organizationId: string): void {
    this.loadOf(organizationId).recent++;
  }

  /** Answers the function that ends the request, or nothing if it is shed. */
  enter(organizationId: string, urgency: Urgency, delayMs: number): (() => void) | undefined {
    const { recent, open } = this.loadOf(organizationId);
    const rule = SHEDDING[urgency];
    const isHeavy = recent >= this.heavyFrom;
    if (delayMs > rule.delayMs && isHeavy && open[urgency] >= rule.open / this.heavyCount) return;
    open[urgency]++;
    return () => void open[urgency]--;
  }

  /** To be called at a steady pace. */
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
