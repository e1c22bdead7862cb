import { expect } from 'vitest';
import type { BareQueue } from './bare-queue.js';

/** The pages and the rows that Postgres reads for a step, in tables and indexes. */
export async function readsOf(queue: BareQueue, step: () => Promise<unknown>) {
  const count = async () => {
    const [{ reads }] = await queue.sql(
      `SELECT sum(pg_stat_get_xact_blocks_fetched(oid) + pg_stat_get_xact_tuples_returned(oid))::int
         AS reads
       FROM pg_class WHERE relnamespace = 'public'::regnamespace`,
    );
    return reads as number;
  };
  await queue.sql('BEGIN');
  const before = await count();
  await step();
  const reads = (await count()) - before;
  await queue.sql('COMMIT');
  return reads;
}

export function expectFlat(short: Record<string, number>, long: Record<string, number>) {
  for (const [step, reads] of Object.entries(short)) {
    expect(reads, step).toBeGreaterThan(0);
    // Room for each index to grow a level. The least scan of the backlog would add thousands.
    expect.soft(long[step], step).toBeLessThanOrEqual(reads * 1.2 + 10);
  }
}
