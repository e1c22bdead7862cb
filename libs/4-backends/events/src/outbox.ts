import { Injectable } from '@nestjs/common';
import { Database, OwnsTables, type TableOwner } from '#database';
import { Lifecycle } from '#lifecycle';
import { EVENT_TYPES, EVENTS } from './event-types.js';

const EVENTS_PER_TURN = 50;
const ROWS_PER_STEP = 1000;
const KEEP_DRAINED = '1 hour';
const PURGE_STEP = 5000;
const FINAL_TYPES = EVENT_TYPES.filter((type) => EVENTS[type].isFinal);

export interface Subscriber {
  /**
   * A database function `(workspace_id text, events events[]) RETURNS integer`, which answers how
   * many rows it wrote. It runs in the statement that drains the events, so it takes effect exactly
   * once. It should only write rows, and leave anything slow or fallible to leased work.
   */
  databaseFunction: string;
  /** Called in the draining process once those rows are committed. */
  onDrained?: () => void;
}

/** Producers add a row to `events` in the transaction of their change. This hands the rows on. */
@Injectable()
@OwnsTables({ events: { erasedWith: 'workspace', eraser: 'delete_events' } })
export class Outbox implements TableOwner {
  readonly purges = { 'purge-events': () => this.purge() };
  private readonly subscribers: Subscriber[] = [];

  constructor(
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** Call it in `onModuleInit`, which comes before the first drain. */
  subscribe(subscriber: Subscriber): void {
    this.subscribers.push(subscriber);
  }

  /** Returns when the outbox is empty, or another process is draining it. */
  async drain(): Promise<void> {
    let after: string | null = '';
    while (after !== null && !this.lifecycle.draining.aborted) {
      after = await this.fanOut(after);
      for (const { onDrained } of this.subscribers) onDrained?.();
    }
  }

  /** Deletes old events, in one bounded step. */
  private async purge(): Promise<void> {
    await this.database.query(
      `DELETE FROM events WHERE id = ANY (ARRAY(
         SELECT id FROM events WHERE drained_at < (SELECT queue_now() - $1::interval)
         LIMIT $2 FOR UPDATE SKIP LOCKED
       ))`,
      [KEEP_DRAINED, PURGE_STEP],
    );
  }

  private async fanOut(after: string): Promise<string | null> {
    const functions = this.subscribers.map(({ databaseFunction }) => databaseFunction);
    const [row] = await this.database.query<{ after: string | null }>(
      'SELECT fan_out($1, $2, $3, $4, $5) AS after',
      [functions, FINAL_TYPES, after, EVENTS_PER_TURN, ROWS_PER_STEP],
    );
    return row!.after;
  }
}
