import { expect } from 'vitest';
import type { Stack } from './stack.js';

/** Moves waiting signatures back in time until they are overdue, and waits for them to end. */
export async function expireNow(stack: Pick<Stack, 'sql'>, ids: string[]) {
  await stack.sql(
    `WITH moved AS (UPDATE backlog SET expires_at = now() WHERE signature_id = ANY ($1))
     UPDATE signatures
     SET created_at = now()::timestamptz(3) - (expires_at - created_at), expires_at = now()
     WHERE id = ANY ($1)`,
    [ids],
  );
  const ended = () =>
    stack.sql(`SELECT FROM signatures WHERE id = ANY ($1) AND status = 'ERROR'`, [ids]);
  await expect.poll(ended, { timeout: 20_000 }).toHaveLength(ids.length);
}
