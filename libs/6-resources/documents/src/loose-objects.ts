import { setMaxListeners } from 'node:events';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Database } from '#database';
import { Deadline, KeyedLimit } from '#lifecycle';
import type { NewBlob } from './blobs.js';
import { Bucket } from './bucket.js';

/**
 * The time limit for uploading all of a request's objects. It leaves time to commit them within the
 * promised 25 seconds.
 */
const PUT_WITHIN_MS = 20_000;
/** Far longer than any request lasts. */
const ADOPT_WITHIN_SECONDS = 600;
const CALLS_AT_ONCE = 16;
const SWEEP_STEP = 64;
const SWEEP_LEASE_SECONDS = 30;

/**
 * Objects that are being added to the bucket or deleted from it. For as long as an object may
 * exist, Postgres has a row for it in `blobs` or `loose_objects`, so a crash cannot orphan one.
 */
@Injectable()
export class LooseObjects {
  private readonly puts = new KeyedLimit(CALLS_AT_ONCE);

  constructor(
    private readonly database: Database,
    private readonly bucket: Bucket,
  ) {}

  /** Moves the blobs' ciphertexts to the bucket, if there is one, for `store_blobs` to adopt. */
  async offload(workspaceId: string, blobs: NewBlob[]): Promise<void> {
    // An empty object has no range to read.
    const moving = blobs.filter(({ ciphertext }) => ciphertext?.length);
    if (!this.bucket.isSet || moving.length === 0) return;
    const signal = AbortSignal.timeout(PUT_WITHIN_MS);
    setMaxListeners(0, signal);
    await this.database.query(
      `INSERT INTO loose_objects (id, size, sweep_at)
       SELECT *, queue_now() + make_interval(secs => $3) FROM unnest($1::text[], $2::integer[])`,
      [
        moving.map(({ id }) => id),
        moving.map(({ ciphertext }) => ciphertext!.length),
        ADOPT_WITHIN_SECONDS,
      ],
    );
    let hasFailed = false;
    const move = async (blob: NewBlob): Promise<void> => {
      if (hasFailed) return;
      await this.bucket.put(blob.id, blob.ciphertext!, signal);
      blob.ciphertext = null;
    };
    try {
      await Promise.all(moving.map((blob) => this.puts.run(workspaceId, () => move(blob))));
    } catch (error) {
      hasFailed = true;
      throw error;
    }
  }

  /** Deletes objects that lost their last reference or never got one. Runs for about `forMs`. */
  async sweep(forMs: number): Promise<void> {
    if (!this.bucket.isSet) return;
    const until = Deadline.in(forMs);
    while ((await this.sweepStep()) === SWEEP_STEP && !until.hasPassed);
  }

  private async sweepStep(): Promise<number> {
    const doomed = await this.database.query<{ id: string }>('SELECT doom_objects($1, $2) AS id', [
      SWEEP_STEP,
      SWEEP_LEASE_SECONDS,
    ]);
    if (doomed.length === 0) return 0;
    const limit = pLimit(CALLS_AT_ONCE);
    const deletions = await Promise.allSettled(
      doomed.map(({ id }) => limit(() => this.bucket.delete(id))),
    );
    // Failed deletions are tried again when their lease expires.
    const ids = doomed.filter((_, at) => deletions[at]!.status === 'fulfilled').map(({ id }) => id);
    await this.database.query('DELETE FROM loose_objects WHERE id = ANY ($1)', [ids]);
    return ids.length;
  }
}
