import { Injectable } from '@nestjs/common';
import {
  AuthorizationTurns,
  CredentialGuard,
  type OpenCredential,
  type Standing,
} from '#credentials';
import { DatabaseUnavailable } from '#database';
import { Deadline, Lifecycle } from '#lifecycle';
import { Log } from '#log';
import type { ToBeSigned } from '#pki';
import { AnswerLost, CredentialHeld, SignerUnreachable } from '#signers';
import { CodeHandover } from '../admit/code-handover.js';
import type { Claim } from '../schedule/claim.js';
import { Scheduler } from '../schedule/scheduler.js';
import { SignerHealth } from '../schedule/signer-health.js';
import { LEASE_SECONDS } from '../schedule/queue-policy.js';
import { Slots } from '../schedule/slots.js';
import { OutcomeUnknown } from '../signature-errors.js';

/** Longer than the signer's first backoff, so that another credential makes the trial call. */
const SUSPECT_SECONDS = 5;

/** Nothing was signed, and the signature should wait again. */
export class NotSigned extends Error {}

/** Uses the private key, at most once for each signature. */
@Injectable()
export class KeyUse {
  private readonly marked = new WeakSet<Claim>();

  constructor(
    private readonly slots: Slots,
    private readonly codes: CodeHandover,
    private readonly turns: AuthorizationTurns,
    private readonly guard: CredentialGuard,
    private readonly health: SignerHealth,
    private readonly scheduler: Scheduler,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  async sign(
    claim: Claim,
    standing: Standing,
    { key, isRemote }: OpenCredential,
    toBeSigned: ToBeSigned,
  ): Promise<Buffer> {
    const code = claim.hasCode ? await this.codes.take(claim.id) : undefined;
    if (claim.hasCode && code === undefined) throw new NotSigned();
    try {
      const call = await this.turns.run(standing, () => key.authorize(toBeSigned, code));
      if (!call) throw new NotSigned();
      // The new PIN was accepted, so the signatures that waited for it can start.
      if (standing.pinState === 'untried') this.scheduler.fillSlots(claim.signer);
      // If a worker dies after signing with a local key, nobody saw the value, so it can sign
      // again.
      if (!isRemote) return await call();

      await this.markSent(claim);
      const sentAt = performance.now();
      const value = await call();
      await this.scheduler.passOn(claim, performance.now() - sentAt);
      void this.note(this.health.noteSuccess(claim.signer), this.guard.noteSuccess(standing));
      return value;
    } catch (error) {
      throw await this.weigh(error, claim, standing);
    }
  }

  /**
   * If true, an expired lease would fail the signature. Only `NotSigned` returns it to the queue.
   */
  mayBeMarkedSent(claim: Claim): boolean {
    return this.marked.has(claim);
  }

  /** Committed before the call: after a crash, "may have been sent" must be readable from the row. */
  private async markSent(claim: Claim): Promise<void> {
    // A process that freezes here may lose its slot, and must not then exceed the capacity.
    const lease = Deadline.in(LEASE_SECONDS * 1000);
    this.marked.add(claim);
    const holdsSlot = await this.slots.markSent(claim).catch((error: unknown) => {
      if (!(error instanceof DatabaseUnavailable)) throw error;
      if (!error.inDoubt) this.marked.delete(claim);
      return false;
    });
    if (!holdsSlot || lease.hasPassed) throw new NotSigned();
  }

  /** Records a signer's failure before the slot is freed, so that the next grant sees it. */
  private async weigh(err: unknown, claim: Claim, standing: Standing): Promise<unknown> {
    if (err instanceof CredentialHeld) {
      await this.note(this.guard.holdBack(standing, err.retryAfterSeconds));
    } else if (err instanceof SignerUnreachable || err instanceof AnswerLost) {
      await this.note(this.countFailure(claim, standing));
    } else {
      return err;
    }
    this.log.warn(
      { err, signer: claim.signer, signatureId: claim.id, credentialId: standing.id },
      'remote call failed',
    );
    return err instanceof AnswerLost ? new OutcomeUnknown() : new NotSigned();
  }

  /**
   * A signer may fail for only one credential, which must not keep it down for everyone. So the
   * credential whose failure marks the signer as down is paused, and its later failures do not
   * count against the signer.
   */
  private async countFailure(claim: Claim, standing: Standing): Promise<void> {
    const isSuspect = standing.suspect || (await this.health.noteFailure(claim));
    if (isSuspect) await this.guard.suspect(standing, SUSPECT_SECONDS);
  }

  /** Never throws: once the call has been made, no other error may replace its outcome. */
  private note(...notes: Promise<void>[]): Promise<void> {
    return this.lifecycle.inBackground('note-call', Promise.all(notes));
  }
}
