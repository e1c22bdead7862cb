import { Injectable } from '@nestjs/common';
import { CredentialRejected, Database, pause } from '#platform';
import { CredentialHeld, type SigningCall } from '#signers';
import { CredentialStandings, type Standing } from './credential-standings.js';

const CODES_BEFORE_LOCK = 5;
const LOCK_SECONDS = 15 * 60;
/** Longer than an authorization can take. */
const PIN_TRIAL_SECONDS = 35;
const PIN_TRIAL_POLL_MS = 25;
const MAX_BACKOFF_SECONDS = 30;
const MAX_RETRY_AFTER_SECONDS = 3600;

/** Keeps one credential's trouble to that credential, and its provider from blocking it. */
@Injectable()
export class CredentialGuard {
  constructor(
    private readonly database: Database,
    private readonly standings: CredentialStandings,
  ) {}

  /** Runs an authorization, and records what it showed of the PIN and the code. */
  async authorize(standing: Standing, authorize: () => Promise<SigningCall>): Promise<SigningCall> {
    const onTrial = await this.awaitPinTrial(standing);
    try {
      const call = await authorize();
      if (onTrial || standing.requiresOtp) {
        await this.change(
          standing,
          `rejected_codes = 0, pin_state = CASE pin_state WHEN 'untried' THEN 'accepted' ELSE pin_state END`,
        );
      }
      return call;
    } catch (error) {
      const reason = error instanceof CredentialRejected ? error.reason : undefined;
      if (reason === 'wrong-pin') await this.change(standing, `pin_state = 'wrong'`);
      if (reason === 'otp-invalid') await this.countRejectedCode(standing);
      if (onTrial) await this.change(standing, 'pin_trial_until = NULL');
      throw error;
    }
  }

  /** Its signatures wait: for as long as the provider asks, or longer with each setback in a row. */
  async holdBack(standing: Standing, retryAfterSeconds = 0): Promise<void> {
    await this.change(
      standing,
      // Calls that were open together are one setback.
      `setbacks = setbacks + ((held_until > queue_now()) IS NOT TRUE)::integer,
       held_until = greatest(held_until,
         queue_now() + make_interval(secs => greatest($3, least($4, 2 ^ least(setbacks, 10)))))`,
      [Math.min(retryAfterSeconds, MAX_RETRY_AFTER_SECONDS), MAX_BACKOFF_SECONDS],
    );
  }

  async noteSuccess(standing: Standing): Promise<void> {
    if (standing.setbacks > 0) await this.change(standing, 'setbacks = 0');
  }

  /**
   * A provider blocks a key after a few wrong PINs, so a new PIN is tried by one call while the
   * others wait for its verdict. True if this is that call.
   */
  private async awaitPinTrial(first: Standing): Promise<boolean> {
    let standing = first;
    while (standing.pinState === 'untried') {
      const won = await this.database.query(
        `UPDATE credentials SET pin_trial_until = queue_now() + make_interval(secs => $3)
         WHERE id = $1 AND version = $2 AND pin_state = 'untried'
           AND (pin_trial_until > queue_now()) IS NOT TRUE
         RETURNING id`,
        [first.id, first.version, PIN_TRIAL_SECONDS],
      );
      if (won.length > 0) return true;
      await pause(PIN_TRIAL_POLL_MS);
      standing = await this.standings.of(first.workspaceId, first.id);
      if (standing.pinState === 'wrong' || standing.version !== first.version) {
        throw new CredentialHeld('unauthorized');
      }
    }
    return false;
  }

  private countRejectedCode(standing: Standing): Promise<void> {
    return this.change(
      standing,
      `rejected_codes = (rejected_codes + 1) % $3,
       locked_until = CASE WHEN rejected_codes + 1 = $3
         THEN queue_now() + make_interval(secs => $4) ELSE locked_until END`,
      [CODES_BEFORE_LOCK, LOCK_SECONDS],
    );
  }

  /** What a call shows of a credential says nothing of its renewal. */
  private async change(
    { id, version }: Standing,
    set: string,
    values: unknown[] = [],
  ): Promise<void> {
    await this.database.query(`UPDATE credentials SET ${set} WHERE id = $1 AND version = $2`, [
      id,
      version,
      ...values,
    ]);
  }
}
