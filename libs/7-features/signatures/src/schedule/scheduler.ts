import { Injectable } from '@nestjs/common';
import { Batcher, DatabaseHealth } from '#database';
import { Lifecycle } from '#lifecycle';
import { CompletionNotices, SigningJobs } from '#queue';
import { type Granted, Slots } from './slots.js';

/** After an outage, live workers need this long to renew the leases that lapsed during it. */
const REAP_AFTER_UP_MS = 5000;

/** Keeps the slots full, and tells workers and API processes what Postgres has decided. */
@Injectable()
export class Scheduler {
  private readonly grants = new Batcher<void, void>(async (_, signer) => {
    this.dispatch(signer, await this.slots.grant(signer));
    return [];
  });

  constructor(
    private readonly slots: Slots,
    private readonly jobs: SigningJobs,
    private readonly notices: CompletionNotices,
    private readonly health: DatabaseHealth,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** Calls made while a grant is running are batched into the next one. */
  fillSlots(signer: string): void {
    void this.lifecycle.inBackground('grant', this.grants.add(undefined, { partition: signer }));
  }

  /** Does not wait for Redis: if a job is lost, the next recovery adds it again. */
  dispatch(signer: string, granted: Granted[]): void {
    void this.lifecycle.inBackground('add-jobs', this.jobs.add(signer, granted));
  }

  /** Takes back the slots of dead workers, and adds again the jobs that nobody took. */
  async recover(signer: string, { reapLeases = true } = {}): Promise<void> {
    // Read the time first. If Postgres stalls and runs the recovery late, it must not take back
    // leases that expired during the stall.
    const now = reapLeases ? await this.slots.now() : null;
    const reapUntil = this.health.upForMs >= REAP_AFTER_UP_MS ? now : null;
    const recovered = await this.slots.recover(signer, reapUntil);
    this.notices.announce(recovered.filter(({ ended }) => ended).map(({ id }) => id));
    this.dispatch(
      signer,
      recovered.filter(({ ended }) => !ended),
    );
  }
}
