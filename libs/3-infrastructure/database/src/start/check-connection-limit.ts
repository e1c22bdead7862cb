import type pg from 'pg';
import { StartupError } from '#errors';

const CONNECTIONS_PER_PROCESS = 15;

/** Connections open on demand, so too many processes would start well and fail under load. */
export async function checkConnectionLimit(pool: pg.Pool, processes: number): Promise<void> {
  const { rows } = await pool.query<{ allowed: number }>(
    `SELECT current_setting('max_connections')::integer AS allowed`,
  );
  const [needed, { allowed }] = [processes * CONNECTIONS_PER_PROCESS, rows[0]!];
  if (needed <= allowed) return;
  throw new StartupError(
    `${processes} processes need ${needed} connections, and Postgres allows ${allowed}. Raise its ` +
      'max_connections, or lower QGW_API_PROCESSES and QGW_WORKER_PROCESSES.',
  );
}
