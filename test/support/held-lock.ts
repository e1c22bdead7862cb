import pg from 'pg';
import type { Servers } from './stack.js';

/** Runs `work` while a transaction holds the locks that `statement` takes. */
export async function whileLocked<Result>(
  stack: Servers,
  statement: string,
  work: () => Promise<Result>,
) {
  const client = new pg.Client(stack.postgres.url);
  await client.connect();
  try {
    await client.query(`BEGIN; ${statement}`);
    return await work();
  } finally {
    await client.end();
  }
}

/** How many connections wait for a lock. */
export async function lockWaiters(stack: Servers) {
  return (await stack.sql('SELECT FROM pg_locks WHERE NOT granted')).length;
}
