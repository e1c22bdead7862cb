import { MIB } from '#data';
import { Overloaded } from './overloaded.js';

/** In bytes, for one process. */
export const BUDGETS = {
  memory: { total: 768 * MIB, organization: 256 * MIB },
  /**
   * Bodies on their way into the store, which no `storage-bytes` quota has counted yet. An
   * organization has room for two of the largest.
   */
  transit: { total: 8192 * MIB, organization: 1024 * MIB },
};
/** The memory that a body takes on its way into the store, however large it is. */
export const STREAMING_BYTES = 4 * MIB;
/**
 * Small bodies may exceed the budget a little, so that their organization's large uploads cannot
 * block them.
 */
const SMALL_BYTES = MIB;
const SMALL_HEADROOM = 1 / 8;
/**
 * A bulk request starts only while its organization uses less than this fraction of its allowance.
 */
const BULK_SHARE = 1 / 4;

/**
 * One request's part of the budget. `reserve` and `growTo` throw `Overloaded` if there is no room.
 */
export interface Hold {
  /**
   * For bytes that are announced but not yet received. They count only against their own
   * organization.
   */
  reserve(bytes: number): void;
  /** For bytes that have been received. */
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
 * A budget for request bodies in this process. An organization may use half of what the
 * others leave free, so however large or slow its uploads are, there is room for another
 * organization.
 */
export class ByteBudget {
  private readonly reserved = new Tally();
  private readonly held = new Tally();

  constructor(private readonly limits: { total: number; organization: number }) {}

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
        // Other organizations may have used more since the reservation.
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
    return Math.min(this.limits.organization, (this.limits.total - others) / 2);
  }
}
