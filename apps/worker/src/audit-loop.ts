import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { AuditChain } from '#accounts';
import { Deadline, Lifecycle } from '#lifecycle';
import { RoundRobin } from './round-robin.js';

const EVERY_MS = 5000;
/** A large backlog, as after an upgrade, may take this much of each round. */
const WORK_MS = 2000;
/** Younger events wait for those that began before them, so that lines follow their times. */
const SETTLE_MS = 2000;

/** Links new audit events, so that they are protected before anyone asks for an export. */
@Injectable()
export class AuditLoop implements OnApplicationBootstrap {
  constructor(
    private readonly chain: AuditChain,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    const turns = new RoundRobin((id) => this.chain.extend(id, new Date(Date.now() - SETTLE_MS)));
    this.lifecycle.repeat('link-audit-events', EVERY_MS, async () => {
      await turns.run(await this.chain.behind(), Deadline.in(WORK_MS));
    });
  }
}
