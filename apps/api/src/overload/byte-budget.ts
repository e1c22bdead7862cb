import { MIB } from '#platform';
import { Overloaded } from './overloaded.js';

const BUDGET_BYTES = 768 * MIB;
/** The largest request. */
const ORGANIZATION_BYTES = 256 * MIB;
/** Small bodies may go a little further, so that they pass beside their owner's large ones. */
const SMALL_BYTES = MIB;
const SMALL_HEADROOM = 1 / 8;
/** Bulk starts only while its organization holds less than this much of its allowance. */
const BULK_SHARE = 1 / 4;

/** One request's part of the budget. */
export interface Hold {
  /** Throws `Overloaded` if there is no room for a body of this size. */
  growTo(bytes: number): void;
  release(): void;
}

/**
 * The bytes of request bodies that this process holds. An organization may have half of what the
 * others leave, so however large or slow its uploads are, there is room for the next one.
 */
export class ByteBudget {
  private readonly held = new Map<string, number>();
  private total = 0;

  open(organizationId: string, isBulk: boolean): Hold {
    let size = 0;
    return {
      growTo: (bytes) => {
        if (bytes <= size) return;
        const own = this.held.get(organizationId) ?? 0;
        const allowance = Math.min(ORGANIZATION_BYTES, (BUDGET_BYTES - (this.total - own)) / 2);
        const limit = bytes <= SMALL_BYTES ? allowance * (1 + SMALL_HEADROOM) : allowance;
        const givesWay = isBulk && size === 0 && own >= allowance * BULK_SHARE;
        if (givesWay || own - size + bytes > limit) throw new Overloaded('memory');
        this.add(organizationId, bytes - size);
        size = bytes;
      },
      release: () => {
        this.add(organizationId, -size);
        size = 0;
      },
    };
  }

  private add(organizationId: string, bytes: number): void {
    const own = (this.held.get(organizationId) ?? 0) + bytes;
    if (own > 0) this.held.set(organizationId, own);
    else this.held.delete(organizationId);
    this.total += bytes;
  }
}
