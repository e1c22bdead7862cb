import { MIB } from '#data';
import { Overloaded } from './overloaded.js';

const BUDGET_BYTES = 768 * MIB;
/** The largest request. */
const ORGANIZATION_BYTES = 256 * MIB;
/** Small bodies may go a little further, so that they pass beside their owner's large ones. */
const SMALL_BYTES = MIB;
const SMALL_HEADROOM = 1 / 8;
/** Bulk starts only while its organization holds less than this much of its allowance. */
const BULK_SHARE = 1 / 4;

/** One request's part of the budget. Both ways to grow throw `Overloaded` if there is no room. */
export interface Hold {
  /** For bytes that are only announced. They count against their own organization alone. */
  reserve(bytes: number): void;
  /** For bytes that are in memory. */
  growTo(bytes: number): void;
  release(): void;
}

class Tally {
  private readonly organizations = new Map<string, number>();
  total = 0;

  of(organizationId: string): number {
    return this.organizations.get(organizationId) ?? 0;
  }

  add(organizationId: string, bytes: number): void {
    const own = this.of(organizationId) + bytes;
    if (own > 0) this.organizations.set(organizationId, own);
    else this.organizations.delete(organizationId);
    this.total += bytes;
  }
}

/**
 * The bytes of bodies that this process holds. An organization may have half of what the others
 * leave, so however large or slow its uploads are, there is room for the next one.
 */
export class ByteBudget {
  private readonly reserved = new Tally();
  private readonly held = new Tally();

  open(organizationId: string, isBulk: boolean): Hold {
    let [reserved, held] = [0, 0];
    const reserve = (bytes: number): void => {
      if (bytes <= reserved) return;
      const own = this.reserved.of(organizationId);
      const allowance = this.allowanceOf(organizationId);
      const limit = bytes <= SMALL_BYTES ? allowance * (1 + SMALL_HEADROOM) : allowance;
      const givesWay = isBulk && reserved === 0 && own >= allowance * BULK_SHARE;
      if (givesWay || own - reserved + bytes > limit) throw new Overloaded('memory');
      this.reserved.add(organizationId, bytes - reserved);
      reserved = bytes;
    };
    return {
      reserve,
      growTo: (bytes) => {
        reserve(bytes);
        // The others' bytes may have come since the reservation.
        const limit = this.allowanceOf(organizationId) * (1 + SMALL_HEADROOM);
        if (this.held.of(organizationId) - held + bytes > limit) throw new Overloaded('memory');
        this.held.add(organizationId, bytes - held);
        held = bytes;
      },
      release: () => {
        this.reserved.add(organizationId, -reserved);
        this.held.add(organizationId, -held);
        reserved = held = 0;
      },
    };
  }

  private allowanceOf(organizationId: string): number {
    const others = this.held.total - this.held.of(organizationId);
    return Math.min(ORGANIZATION_BYTES, (BUDGET_BYTES - others) / 2);
  }
}
