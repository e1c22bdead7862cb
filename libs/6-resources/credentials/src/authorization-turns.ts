import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { CredentialRejected } from '#errors';
import { Deadline, KeyedLimit, pause } from '#lifecycle';
import { Signers, SignerUnreachable, type SigningCall } from '#signers';
import type { Standing } from './credential-standings.js';
import { type Updated, updateVersion } from './credential-updates.js';

const CODES_BEFORE_LOCK = 5;
const LOCK_SECONDS = 15 * 60;
/**
 * An unanswered attempt may have counted as a wrong PIN, and many providers block a key at the
 * third.
 */
const MAX_UNANSWERED_PINS = 2;
/** Longer than any authorization takes. After this time, its worker is presumed dead. */
const TRY_SECONDS = 35;
const TURN = { waitMs: 2000, askEveryMs: 10 };
/** A shorter wait costs little, and does not justify sending the PIN twice at once. */
const SHARE_AFTER_MS = 100;

/** SQL for the number of authorizations in progress. */
const OPEN = 'CASE WHEN open_codes_until > queue_now() THEN open_codes ELSE 0 END';

/** With `unanswered`, the provider may have checked the PIN. With `not-judged`, it has not. */
type Verdict = 'accepted' | 'wrong-pin' | 'otp-invalid' | 'unanswered' | 'not-judged';

/**
 * Limits concurrent authorizations, so that wrong PINs or codes do not make a provider block a key.
 *
 * Across all workers, a credential's PIN is in one authorization at a time. That holds even after
 * the PIN was accepted, because its owner can change it at any moment. There is one exception, so
 * that a slow provider's capacity is still used: signatures that have waited long, while the PIN
 * was accepted for another, may authorize concurrently.
 *
 * A provider that loses its answers may still count wrong PINs. So after a lost answer, the PIN is
 * sent again only once the provider has answered a probe.
 *
 * For a credential with codes and no PIN, concurrent attempts are limited to the number of wrong
 * codes that are left before the lock.
 */
@Injectable()
export class AuthorizationTurns {
  /** When several signatures in a worker wait for one credential, only the first polls Postgres. */
  private readonly askers = new KeyedLimit(1);

  constructor(
    private readonly database: Database,
    private readonly signers: Signers,
  ) {}

  /** Runs an authorization and records its result. Returns undefined if it did not get a turn. */
  async run(
    standing: Standing,
    authorize: () => Promise<SigningCall>,
  ): Promise<SigningCall | undefined> {
    if (standing.pinState === null && !standing.requiresOtp) return authorize();
    const turn = await this.awaitTurn(standing);
    if (!turn) return undefined;

    let verdict: Verdict = 'accepted';
    try {
      // A new PIN's count already includes this attempt.
      const wasLost = turn.unansweredPins > (standing.pinState === 'untried' ? 1 : 0);
      if (wasLost && !(await this.signers.of({ signer: standing.signer }).probe())) {
        throw new SignerUnreachable('The provider still gives no answer, so the PIN was not sent.');
      }
      return await authorize();
    } catch (error) {
      verdict = verdictOf(error);
      throw error;
    } finally {
      await this.record(standing, verdict);
    }
  }

  private async awaitTurn(standing: Standing): Promise<Updated | undefined> {
    if (standing.pinState === 'untried') await this.stopIfUnanswered(standing);
    if (holdsOthers(standing)) return this.takeTurn(standing);
    const deadline = Deadline.in(TURN.waitMs);
    const since = performance.now();
    return this.askers.run(standing.id, async () => {
      while (!deadline.hasPassed) {
        const turn = await this.takeTurn(standing, performance.now() - since);
        if (turn) return turn;
        await pause(TURN.askEveryMs);
      }
      return undefined;
    });
  }

  /** An attempt with a new PIN is counted as unanswered in advance, in case the worker dies. */
  private takeTurn(standing: Standing, waitedMs = 0): Promise<Updated | undefined> {
    const mayShare = waitedMs >= SHARE_AFTER_MS && !standing.requiresOtp;
    return updateVersion(this.database, standing, {
      set: `open_codes = ${OPEN} + 1, open_codes_until = queue_now() + make_interval(secs => $3),
        unanswered_pins = unanswered_pins + (pin_state IS NOT DISTINCT FROM 'untried')::integer,
        held_until = CASE WHEN $6 THEN queue_now() + make_interval(secs => $3) ELSE held_until END`,
      where: `(locked_until > queue_now()) IS NOT TRUE AND unanswered_pins < $5
        AND ($6 AND held_until > queue_now()) IS NOT TRUE
        AND (${OPEN} < CASE WHEN pin_state IS NULL THEN $4 - rejected_codes
            WHEN pin_state = 'wrong' THEN 0 ELSE 1 END
          OR pin_state = 'accepted' AND pin_accepted_at > queue_now() - make_interval(secs => $7))`,
      values: [
        TRY_SECONDS,
        CODES_BEFORE_LOCK,
        MAX_UNANSWERED_PINS,
        holdsOthers(standing),
        mayShare ? waitedMs / 1000 : null,
      ],
    });
  }

  private async stopIfUnanswered(standing: Standing): Promise<void> {
    const isStopped = await updateVersion(this.database, standing, {
      set: `pin_state = 'wrong'`,
      where: `pin_state = 'untried' AND unanswered_pins >= $3 AND ${OPEN} = 0`,
      values: [MAX_UNANSWERED_PINS],
    });
    if (!isStopped) return;
    throw new CredentialRejected(
      'wrong-pin',
      'The provider twice gave no verdict on the PIN, and a third wrong one could block the key. ' +
        'Check the PIN, and renew the credential.',
    );
  }

  private async record(standing: Standing, verdict: Verdict): Promise<void> {
    await updateVersion(this.database, standing, {
      set: `pin_state = CASE WHEN $3 = 'wrong-pin' THEN 'wrong'
          WHEN $3 = 'accepted' AND pin_state = 'untried' THEN 'accepted' ELSE pin_state END,
        pin_accepted_at = CASE WHEN $3 = 'accepted' THEN queue_now() ELSE pin_accepted_at END,
        unanswered_pins = CASE WHEN $3 = 'accepted' OR pin_state IS NULL THEN 0
          WHEN $3 = 'unanswered' THEN greatest(1, unanswered_pins)
          ELSE greatest(0, unanswered_pins - (pin_state = 'untried')::integer) END,
        held_until = CASE WHEN $4 THEN queue_now() ELSE held_until END,
        open_codes = greatest(0, open_codes - 1),
        rejected_codes = CASE $3 WHEN 'accepted' THEN 0
          WHEN 'otp-invalid' THEN (rejected_codes + 1) % $5 ELSE rejected_codes END,
        locked_until = CASE WHEN $3 = 'otp-invalid' AND rejected_codes + 1 = $5
          THEN queue_now() + make_interval(secs => $6) ELSE locked_until END`,
      values: [verdict, holdsOthers(standing), CODES_BEFORE_LOCK, LOCK_SECONDS],
    });
  }
}

function verdictOf(error: unknown): Verdict {
  if (error instanceof CredentialRejected) {
    if (error.reason === 'wrong-pin' || error.reason === 'otp-invalid') return error.reason;
    if (error.reason === 'unsupported-authorization') return 'unanswered';
  }
  return error instanceof SignerUnreachable && error.mayHaveJudged ? 'unanswered' : 'not-judged';
}

/**
 * While a new PIN is tried, the credential's other signatures wait in the backlog, not in slots.
 */
function holdsOthers({ pinState, requiresOtp }: Standing): boolean {
  return pinState === 'untried' && !requiresOtp;
}
