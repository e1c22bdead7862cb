import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Config } from '#config';
import { Database } from '#database';
import { providerOf } from '#signers';

/** The weight of the latest second in the moving average of a call's length. */
const LATEST_WEIGHT = 0.3;

/** What all processes share about each signer. */
@Injectable()
export class SignerStates implements OnModuleInit {
  private readonly calls = new Map<string, { count: number; seconds: number }>();

  constructor(
    private readonly database: Database,
    private readonly config: Config,
  ) {}

  /**
   * The most recently started process sets the capacity. If it is lowered, the extra slots stay
   * unused. A remote signer has as many spare slots, for signatures whose call has ended.
   */
  async onModuleInit(): Promise<void> {
    for (const signer of this.config.signers) {
      const { name, capacity, bulkSlots } = signer;
      await this.database.query(
        `WITH signer AS (
           INSERT INTO signers (name, capacity, bulk_slots) VALUES ($1, $2, $3)
           ON CONFLICT (name) DO UPDATE SET capacity = $2, bulk_slots = $3 RETURNING name
         )
         INSERT INTO slots (signer, number) SELECT name, generate_series(1, $4) FROM signer
         ON CONFLICT DO NOTHING`,
        [name, capacity, bulkSlots, providerOf(signer).isRemote ? 2 * capacity : capacity],
      );
    }
  }

  noteCall(signer: string, seconds: number): void {
    const calls = this.calls.get(signer) ?? { count: 0, seconds: 0 };
    this.calls.set(signer, { count: calls.count + 1, seconds: calls.seconds + seconds });
  }

  /** Reports that this worker takes the signer's jobs, and how long its latest calls took. */
  async reportForWork(signer: string): Promise<void> {
    const calls = this.calls.get(signer);
    this.calls.delete(signer);
    await this.database.control.query(
      `UPDATE signers
       SET worker_seen_at = queue_now(),
         call_seconds = coalesce(call_seconds + $3 * ($2::float - call_seconds), call_seconds, $2)
       FROM commit_without_waiting() WHERE name = $1`,
      [signer, calls && calls.seconds / calls.count, LATEST_WEIGHT],
    );
  }
}
