import { Injectable } from '@nestjs/common';
import { Lifecycle } from '#lifecycle';
import type { StoredDocument } from '../sign/stored-document.js';
import { LevelAttempt } from './level-attempt.js';
import { type SignedLease, SignedValues } from './signed-values.js';

/** An attempt mostly waits for others' servers, and some of those are a customer's choice. */
const OPEN_PER_WORKER = 256;
const OPEN_PER_ORGANIZATION = 16;

/** The signed values that this worker is raising: a bounded number, the organizations in turn. */
@Injectable()
export class LevelWork {
  private readonly open = new Set<SignedLease>();
  private readonly counts = new Map<string, number>();
  /** The organization whose turn was the last. */
  private lastTurn = '';
  private taking: Promise<void> | undefined;
  private mayBeDue = false;

  constructor(
    private readonly values: SignedValues,
    private readonly attempt: LevelAttempt,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** Starts on a value, or leaves it to wait for its turn if there is no room. */
  begin(lease: SignedLease, document?: StoredDocument): void {
    const work = this.hasRoomFor(lease.organizationId)
      ? this.raise(lease, document)
      : this.values.putBack(lease);
    void this.lifecycle.inBackground('raise-level', work);
  }

  /** Starts on those that are due. Calls that come meanwhile share the round. */
  takeDue(): Promise<void> {
    this.mayBeDue = true;
    return (this.taking ??= this.takeWhileDue().finally(() => (this.taking = undefined)));
  }

  async renewLeases(): Promise<void> {
    if (this.open.size > 0) await this.values.renew([...this.open]);
  }

  private async takeWhileDue(): Promise<void> {
    while (this.mayBeDue && this.open.size < OPEN_PER_WORKER && !this.lifecycle.draining.aborted) {
      this.mayBeDue = false;
      const full = [...this.counts.keys()].filter((id) => !this.hasRoomFor(id));
      const lease = await this.values.take(this.lastTurn, full);
      // The turns start over before the round can end.
      if (lease || this.lastTurn) this.mayBeDue = true;
      this.lastTurn = lease?.organizationId ?? '';
      if (lease) this.begin(lease);
    }
  }

  private async raise(lease: SignedLease, document?: StoredDocument): Promise<void> {
    const { organizationId } = lease;
    this.open.add(lease);
    this.count(organizationId, +1);
    try {
      await this.attempt.run(lease, document);
    } finally {
      const othersMayWait = !this.hasRoomFor(organizationId);
      this.open.delete(lease);
      this.count(organizationId, -1);
      if (othersMayWait) void this.lifecycle.inBackground('take-signed', this.takeDue());
    }
  }

  private hasRoomFor(organizationId: string): boolean {
    const own = this.counts.get(organizationId) ?? 0;
    return this.open.size < OPEN_PER_WORKER && own < OPEN_PER_ORGANIZATION;
  }

  private count(organizationId: string, change: number): void {
    const count = (this.counts.get(organizationId) ?? 0) + change;
    if (count > 0) this.counts.set(organizationId, count);
    else this.counts.delete(organizationId);
  }
}
