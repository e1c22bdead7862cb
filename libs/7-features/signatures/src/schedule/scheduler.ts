import { Injectable } from '@nestjs/common';
import { Batcher, DatabaseHealth } from '#database';
import { Lifecycle, pause } from '#lifecycle';
import { CompletionNotices, SigningJobs } from '#queue';
import type { Hold } from './claim.js';
import { type Granted, Slots } from './slots.js';

/** After an outage, live workers need this long to renew the leases that lapsed during it. */
const REAP_AFTER_UP_MS = 5000;
/** How long a remote call's finish leaves to its successor. */
const HEAD_START = { ofCall: 0.1, mostMs: 10 };

/** Keeps the slots full, and tells workers and API processes what Postgres has decided. */
@Injectable()
export class Scheduler {
  private readonly grants = new Batcher<string[], boolean>(async (answered, signer) => {
    const granted = await this.slots.grant(signer, answered.flat());
    this.dispatch(signer, granted);
    return answered.map(() => granted.length > 0);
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
    void this.lifecycle.inBackground('grant', this.grants.add([], { partition: signer }));
  }

  /**
   * Starts the successor of a remote call that has ended. The signer is idle until that one reaches
   * it, so this waits while it is on its way: the finish would compete with it for the CPU.
   */
  async passOn({ signer, token }: Hold, callMs: number): Promise<void> {
    const nobodyWaits = new AbortController();
    const granting = this.grants.add([token], { partition: signer });
    const noticing = granting.then((hasGranted) => hasGranted || nobodyWaits.abort());
    void this.lifecycle.inBackground('grant', noticing);
    await pause(Math.min(HEAD_START.mostMs, callMs * HEAD_START.ofCall), nobodyWaits.signal);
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
