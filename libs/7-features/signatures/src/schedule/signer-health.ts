import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Log } from '#log';
import { Signers } from '#signers';
import type { Hold } from './claim.js';

const FAILURES_BEFORE_DOWN = 3;
const MAX_BACKOFF_SECONDS = 60;
/** If the worker that probes dies, another takes over after this long. */
const PROBE_LEASE_SECONDS = 8;
const PROBE_AGAIN_SECONDS = 1;

/**
 * A circuit breaker, which stops a failing signer before its whole backlog fails. A probe makes no
 * signature, so a successful probe proves little. The signer then takes one call at a time, and a
 * single failure stops it again, for twice as long.
 */
@Injectable()
export class SignerHealth {
  constructor(
    private readonly database: Database,
    private readonly signers: Signers,
    private readonly log: Log,
  ) {}

  /**
   * Returns true if this failure has stopped the signer. A failure counts only while its slot is
   * held, because a worker that froze past its lease sees timeouts even from a healthy signer.
   */
  async noteFailure({ signer, token }: Hold): Promise<boolean> {
    const [state] = await this.database.query<{ isDown: boolean }>(
      `UPDATE signers
       SET failures = failures + 1, outages = outages + (failures + 1 >= $2)::integer,
         probe_at = CASE WHEN failures + 1 >= $2
           THEN queue_now() + make_interval(secs => least($3, 2 ^ least(outages, 10))) END
       FROM commit_without_waiting() WHERE name = $1 AND probe_at IS NULL
         AND EXISTS (SELECT FROM slots WHERE signer = $1 AND token = $4)
       RETURNING probe_at IS NOT NULL AS "isDown"`,
      [signer, FAILURES_BEFORE_DOWN, MAX_BACKOFF_SECONDS, token],
    );
    if (state?.isDown) this.log.error({ signer }, 'signer is down');
    return state?.isDown === true;
  }

  async noteSuccess(signer: string): Promise<void> {
    await this.database.query(
      `UPDATE signers SET failures = 0, outages = 0 FROM commit_without_waiting()
       WHERE name = $1 AND failures > 0 AND probe_at IS NULL`,
      [signer],
    );
  }

  async probeIfDue(signer: string): Promise<void> {
    const due = await this.database.query(
      `UPDATE signers SET probe_at = queue_now() + make_interval(secs => $2)
       FROM commit_without_waiting() WHERE name = $1 AND probe_at <= queue_now() RETURNING name`,
      [signer, PROBE_LEASE_SECONDS],
    );
    if (due.length === 0) return;
    const isUp = await this.signers.of({ signer }).probe();
    await this.database.query(
      `UPDATE signers SET probe_at = queue_now() + make_interval(secs => $2)
       FROM commit_without_waiting() WHERE name = $1 AND probe_at IS NOT NULL`,
      [signer, isUp ? null : PROBE_AGAIN_SECONDS],
    );
    if (isUp) this.log.info({ signer }, 'signer answers again');
  }
}
