import type { Database } from '#database';
import { QuillgateError, StartupError } from '#errors';

/** Steps are small, because each holds a signer's lock. */
const STEP = 100;

class Restored extends QuillgateError {
  constructor() {
    super(
      'OUTCOME_UNKNOWN',
      'The service was restored from a backup in which this signature had not ended. It may ' +
        'have been signed since. No signed file exists.',
      { details: { reason: 'restored' } },
    );
  }
}

/**
 * Ends every signature that is unfinished in a restored backup, and returns how many. No worker can
 * connect until `database` is closed. Redis needs no cleanup: a job whose slot is gone does
 * nothing.
 */
export async function endRestored(database: Database): Promise<number> {
  await database.checkConnectionsWith(async (connection) => {
    const [row] = await connection.query<{ barred: boolean }>('SELECT bar_workers() AS barred');
    if (!row!.barred) {
      throw new StartupError('A worker is running. Stop every worker, and run this again.');
    }
  });
  // Signatures that a running API accepts from now on are not from the backup, and are left alone.
  const [start] = await database.query<{ now: Date }>('SELECT queue_now() AS now');

  let ended = 0;
  for (let workspaceId = ''; ;) {
    const unfinished = await database.query<{ id: string; signer: string; workspaceId: string }>(
      `SELECT id, signer, workspace_id AS "workspaceId" FROM signatures
       WHERE workspace_id >= $1 AND status = 'WAIT_SIGN' AND created_at <= $2
       ORDER BY workspace_id LIMIT ${STEP}`,
      [workspaceId, start!.now],
    );
    if (unfinished.length === 0) return ended;
    workspaceId = unfinished.at(-1)!.workspaceId;
    for (const signer of new Set(unfinished.map((row) => row.signer))) {
      const ids = unfinished.filter((row) => row.signer === signer).map(({ id }) => id);
      const rows = await database.query('SELECT FROM end_unfinished($1, $2, $3)', [
        signer,
        ids,
        new Restored().report,
      ]);
      ended += rows.length;
    }
  }
}
