import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Lifecycle } from '#lifecycle';
import { DELIVERIES_PER_WORKER, DeliveryJobs } from '#queue';
import { Redis } from '#redis';
import { DeliveryAttempts } from './delivery-attempts.js';
import type { SubjectReader } from './messages.js';

/** Across all workers. */
const OPEN_PER_RECEIVER = 16;
const OPEN_PER_ORGANIZATION = 128;

const EVENTS_A_TURN = 50;
const ROWS_A_STEP = 1000;

/** Moves events to deliveries, and deliveries whose turn it is to the workers. */
@Injectable()
export class Dispatcher {
  private running = 0;
  private isGranting = false;
  private isWanted = false;

  constructor(
    private readonly database: Database,
    private readonly redis: Redis,
    private readonly jobs: DeliveryJobs,
    private readonly attempts: DeliveryAttempts,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** Drains the outbox, and starts what is due. */
  async tick(): Promise<void> {
    let after: string | null = '';
    while (after !== null && !this.lifecycle.draining.aborted) {
      after = await this.fanOut(after);
      this.grantSoon();
    }
  }

  async deliver(id: string, readSubject: SubjectReader): Promise<void> {
    this.running++;
    try {
      await this.attempts.make(id, readSubject);
    } finally {
      this.running--;
    }
    this.grantSoon();
  }

  private async fanOut(after: string): Promise<string | null> {
    const [row] = await this.database.query<{ after: string | null }>(
      'SELECT fan_out($1, $2, $3) AS after',
      [after, EVENTS_A_TURN, ROWS_A_STEP],
    );
    return row!.after;
  }

  /** However often it is asked for during a grant, one more follows. */
  private grantSoon(): void {
    this.isWanted = true;
    if (!this.isGranting) void this.lifecycle.inBackground('grant-deliveries', this.grant());
  }

  private async grant(): Promise<void> {
    this.isGranting = true;
    try {
      while (this.isWanted && this.redis.isUp && !this.lifecycle.draining.aborted) {
        this.isWanted = false;
        const room = DELIVERIES_PER_WORKER - this.running;
        const [row] = await this.database.query<{ ids: string[] }>(
          'SELECT grant_deliveries($1, $2, $3, $4) AS ids',
          [OPEN_PER_RECEIVER, OPEN_PER_ORGANIZATION, room, DELIVERIES_PER_WORKER / 4],
        );
        await this.jobs.add(row!.ids);
      }
    } finally {
      this.isGranting = false;
    }
  }
}
