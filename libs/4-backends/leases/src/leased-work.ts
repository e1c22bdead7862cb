import { Injectable } from '@nestjs/common';
import { Database, OwnsTables } from '#database';
import { Lifecycle } from '#lifecycle';
import { WorkLeases } from './work-leases.js';
import type { WorkPolicy } from './work-policy.js';
import { WorkRunner } from './work-runner.js';

/** Background work that is leased to one worker at a time, with the organizations taking turns. */
@Injectable()
@OwnsTables({
  // It goes with its owner's row, whichever table that is in: the owner calls `cancel_work`.
  leased_work: { goesWith: 'deliveries' },
  work_turns: { erasedWith: 'organization' },
})
export class LeasedWork {
  constructor(
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** Make one for each kind of work. It takes no work before its `start` is called. */
  runner(policy: WorkPolicy): WorkRunner {
    return new WorkRunner(policy, new WorkLeases(this.database, policy), this.lifecycle);
  }
}
