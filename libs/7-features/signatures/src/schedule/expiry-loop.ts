import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Config } from '#config';
import { Lifecycle } from '#lifecycle';
import { CompletionNotices } from '#queue';
import { KeptOptions } from '../retry/kept-options.js';
import { Expired } from '../signature-errors.js';
import { Backlog, END_STEP } from './backlog.js';
import { Scheduler } from './scheduler.js';

const EVERY_MS = 1000;

/**
 * Runs in the API as well as the worker, because signatures are most likely to expire when no
 * worker is running.
 */
@Injectable()
export class ExpiryLoop implements OnApplicationBootstrap {
  constructor(
    private readonly scheduler: Scheduler,
    private readonly backlog: Backlog,
    private readonly options: KeptOptions,
    private readonly notices: CompletionNotices,
    private readonly config: Config,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('expire', EVERY_MS, () => this.expire());
  }

  private async expire(): Promise<void> {
    // A signature granted just after the last worker died still waits, though it has a slot.
    for (const { name } of this.config.signers) {
      await this.scheduler.recover(name, { reapLeases: false });
    }
    let overdue;
    do {
      overdue = await this.backlog.overdue(END_STEP);
      for (const { signer, ids } of overdue) {
        const kept = await this.options.of(ids);
        this.notices.announce(await this.backlog.end(signer, ids, new Expired(), { kept }));
      }
    } while (overdue.length > 0 && !this.lifecycle.draining.aborted);
  }
}
