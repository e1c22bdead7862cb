import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import type { Standing } from './credential-standings.js';
import { updateVersion } from './credential-updates.js';

const MAX_BACKOFF_SECONDS = 60;
const MAX_RETRY_AFTER_SECONDS = 3600;

/** Pauses a failing credential, so that its failures do not affect other credentials. */
@Injectable()
export class CredentialGuard {
  constructor(private readonly database: Database) {}

  /** Pauses the credential for at least the given time, with a backoff for consecutive failures. */
  async holdBack(standing: Standing, atLeastSeconds = 0): Promise<void> {
    await updateVersion(this.database, standing, {
      // Calls that were in progress at the same time count as one failure.
      set: `setbacks = setbacks + ((held_until > queue_now()) IS NOT TRUE)::integer,
        held_until = greatest(held_until,
          queue_now() + make_interval(secs => greatest($3, least($4, 2 ^ least(setbacks, 10)))))`,
      values: [Math.min(atLeastSeconds, MAX_RETRY_AFTER_SECONDS), MAX_BACKOFF_SECONDS],
    });
  }

  /** Pauses a credential that may be the only cause of its signer's failures. */
  async suspect(standing: Standing, atLeastSeconds: number): Promise<void> {
    if (!standing.suspect) await updateVersion(this.database, standing, { set: 'suspect = true' });
    await this.holdBack(standing, atLeastSeconds);
  }

  /**
   * Pauses the credential for a cause other than its provider. This does not increase the backoff.
   */
  async postpone(standing: Standing, seconds: number): Promise<void> {
    await updateVersion(this.database, standing, {
      set: 'held_until = greatest(held_until, queue_now() + make_interval(secs => $3))',
      values: [seconds],
    });
  }

  async noteSuccess(standing: Standing): Promise<void> {
    if (standing.setbacks === 0 && !standing.suspect) return;
    await updateVersion(this.database, standing, { set: 'setbacks = 0, suspect = false' });
  }
}
