import { Injectable } from '@nestjs/common';
import type { Hold } from '../schedule/claim.js';
import { Slots } from '../schedule/slots.js';

/** The slots that this worker holds. */
@Injectable()
export class Leases {
  private readonly tokens = new Set<string>();

  constructor(private readonly slots: Slots) {}

  async keepDuring(hold: Hold, work: () => Promise<void>): Promise<void> {
    this.tokens.add(hold.token);
    try {
      await work();
    } finally {
      this.tokens.delete(hold.token);
    }
  }

  async renew(): Promise<void> {
    if (this.tokens.size > 0) await this.slots.renew([...this.tokens]);
  }
}
