import { Injectable } from '@nestjs/common';
import { CredentialRejected, Database, Deadline, pause } from '#platform';
import type { SigningCall } from '#signers';
import type { Standing } from './credential-standings.js';

const CODES_BEFORE_LOCK = 5;
const LOCK_SECONDS = 15 * 60;
/** Longer than an authorization can take. After it, the worker that tried is taken to be dead. */
const TRY_SECONDS = 35;
const CODE_TURN = { waitMs: 2000, askEveryMs: 25 };
const MAX_BACKOFF_SECONDS = 60;
const MAX_RETRY_AFTER_SECONDS = 3600;

/** The codes being tried right now. */
const OPEN_CODES = 'CASE WHEN open_codes_until > queue_now() THEN open_codes ELSE 0 END';

/** Keeps one credential's trouble to that credential, and its provider from blocking it. */
@Injectable()
export class CredentialGuard {
  constructor(private readonly database: Database) {}

  /**
   * Runs an authorization, and records what it showed of the PIN and the code. Answers nothing if
   * it must wait for the verdict on others.
   */
  async authorize(
    standing: Standing,
    authorize: () => Promise<SigningCall>,
  ): Promise<SigningCall | undefined> {
    const triesPin = standing.pinState === 'untried' && !standing.requiresOtp;
    if (triesPin && !(await this.startPinTrial(standing))) return undefined;
    if (standing.requiresOtp && !(await this.startCodeTrial(standing))) return undefined;

    let verdict: string | undefined;
    try {
      const call = await authorize();
      verdict = 'accepted';
      return call;
    } catch (error) {
      if (error instanceof CredentialRejected) verdict = error.reason;
      throw error;
    } finally {
      if (triesPin || standing.requiresOtp || verdict === 'wrong-pin') {
        await this.record(standing, verdict, triesPin);
      }
    }
  }

  /** Its signatures wait: at least as long as given, and longer with each setback in a row. */
  async holdBack(standing: Standing, atLeastSeconds = 0): Promise<void> {
    await this.change(
      standing,
      // Calls that were open together are one setback.
      `setbacks = setbacks + ((held_until > queue_now()) IS NOT TRUE)::integer,
       held_until = greatest(held_until,
         queue_now() + make_interval(secs => greatest($3, least($4, 2 ^ least(setbacks, 10)))))`,
      [Math.min(atLeastSeconds, MAX_RETRY_AFTER_SECONDS), MAX_BACKOFF_SECONDS],
    );
  }

  /** It may be the only cause of its signer's failures. */
  async suspect(standing: Standing, atLeastSeconds: number): Promise<void> {
    if (!standing.suspect) await this.change(standing, 'suspect = true');
    await this.holdBack(standing, atLeastSeconds);
  }

  /** Its signatures wait for a while, for a cause that is no setback of the provider's. */
  async postpone(standing: Standing, seconds: number): Promise<void> {
    await this.change(
      standing,
      'held_until = greatest(held_until, queue_now() + make_interval(secs => $3))',
      [seconds],
    );
  }

  async noteSuccess(standing: Standing): Promise<void> {
    if (standing.setbacks > 0 || standing.suspect)
      await this.change(standing, 'setbacks = 0, suspect = false');
  }

  /** A provider blocks a key after a few wrong PINs, so one call tries a new one. The rest wait. */
  private startPinTrial(standing: Standing): Promise<boolean> {
    return this.change(
      standing,
      'held_until = queue_now() + make_interval(secs => $3)',
      [TRY_SECONDS],
      `pin_state = 'untried' AND (held_until > queue_now()) IS NOT TRUE`,
    );
  }

  /** No more codes are tried at once than could all be wrong, and one alone with a new PIN. */
  private async startCodeTrial(standing: Standing): Promise<boolean> {
    const deadline = Deadline.in(CODE_TURN.waitMs);
    while (!deadline.hasPassed) {
      const started = await this.change(
        standing,
        `open_codes = ${OPEN_CODES} + 1, open_codes_until = queue_now() + make_interval(secs => $3)`,
        [TRY_SECONDS, CODES_BEFORE_LOCK],
        `(locked_until > queue_now()) IS NOT TRUE AND ${OPEN_CODES} <
           CASE pin_state WHEN 'wrong' THEN 0 WHEN 'untried' THEN 1 ELSE $4 - rejected_codes END`,
      );
      if (started) return true;
      await pause(CODE_TURN.askEveryMs);
    }
    return false;
  }

  private async record(
    standing: Standing,
    verdict: string | undefined,
    endsHold: boolean,
  ): Promise<void> {
    await this.change(
      standing,
      `pin_state = CASE WHEN $3 = 'wrong-pin' THEN 'wrong'
         WHEN $3 = 'accepted' AND pin_state = 'untried' THEN 'accepted' ELSE pin_state END,
       held_until = CASE WHEN NOT $4 THEN held_until END,
       open_codes = greatest(0, open_codes - 1),
       rejected_codes = CASE $3 WHEN 'accepted' THEN 0
         WHEN 'otp-invalid' THEN (rejected_codes + 1) % $5 ELSE rejected_codes END,
       locked_until = CASE WHEN $3 = 'otp-invalid' AND rejected_codes + 1 = $5
         THEN queue_now() + make_interval(secs => $6) ELSE locked_until END`,
      [verdict, endsHold, CODES_BEFORE_LOCK, LOCK_SECONDS],
    );
  }

  /** What a call shows of a credential says nothing of its renewal. False if nothing changed. */
  private async change(
    { id, version }: Standing,
    set: string,
    values: unknown[] = [],
    condition = 'true',
  ): Promise<boolean> {
    const changed = await this.database.query(
      `UPDATE credentials SET ${set} WHERE id = $1 AND version = $2 AND ${condition} RETURNING id`,
      [id, version, ...values],
    );
    return changed.length > 0;
  }
}
