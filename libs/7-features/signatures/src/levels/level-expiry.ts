import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { QuillgateError } from '#errors';
import { Lifecycle } from '#lifecycle';
import { CompletionNotices } from '#queue';
import { KeptOptions } from '../retry/kept-options.js';
import { SignedValues } from './signed-values.js';

const EVERY_MS = 1000;
const STEP = 100;

class LevelNotReached extends QuillgateError {
  constructor(lastFault: string | null) {
    const message = 'The signature expired before its timestamp or validation data could be had.';
    super('RATE_LIMITED', lastFault ? `${message} ${lastFault}` : message, {
      details: { reason: 'expired', waitedFor: 'level' },
    });
  }
}

/**
 * Fails signatures that expire while they wait for a timestamp, even if a worker holds their lease.
 * It runs in the API too, since every worker may be down.
 */
@Injectable()
export class LevelExpiry implements OnApplicationBootstrap {
  constructor(
    private readonly values: SignedValues,
    private readonly options: KeptOptions,
    private readonly notices: CompletionNotices,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('expire-signed', EVERY_MS, () => this.expire());
  }

  private async expire(): Promise<void> {
    let overdue;
    do {
      overdue = await this.values.overdue(STEP);
      // One by one, so that no statement holds the locks of many batches.
      for (const { id, lastFault } of overdue) {
        const error = new LevelNotReached(lastFault).report;
        const kept = (await this.options.of([id]))[id];
        if (await this.values.end({ id }, { error, kept })) this.notices.announce([id]);
      }
    } while (overdue.length === STEP && !this.lifecycle.draining.aborted);
  }
}
