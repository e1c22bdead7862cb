import { Injectable } from '@nestjs/common';
import { LeasedWork, type WorkPolicy, type WorkRunner } from '#leases';
import { LEASE_SECONDS } from '../schedule/queue-policy.js';
import type { StoredDocument } from '../sign/stored-document.js';
import { LevelAttempt } from './level-attempt.js';
import { type SignedLease, SignedValues } from './signed-values.js';

/**
 * An attempt mostly waits for outside servers. Customers choose some of them, so each organization
 * has a cap.
 */
const POLICY: WorkPolicy = {
  kind: 'level',
  leaseSeconds: LEASE_SECONDS,
  pollMs: 1000,
  limits: { perWorker: 256, countedOver: 'each-worker', perOrganization: 16 },
};

/** Gets signed values their timestamps and validation data, as leased work. */
@Injectable()
export class LevelWork {
  private readonly runner: WorkRunner;

  constructor(
    private readonly values: SignedValues,
    private readonly attempt: LevelAttempt,
    work: LeasedWork,
  ) {
    this.runner = work.runner(POLICY);
  }

  /** From now on, this worker takes its share of the values that wait. */
  start(): void {
    this.runner.start(async (granted) => {
      const lease = await this.values.read(granted);
      if (lease) await this.attempt.run(lease);
    });
  }

  /**
   * Continues with a value that this worker has just signed. If the worker is full, the value is
   * queued.
   */
  begin(lease: SignedLease, document?: StoredDocument): void {
    this.runner.adopt(lease, () => this.attempt.run(lease, document));
  }
}
