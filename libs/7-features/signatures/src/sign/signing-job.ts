import { Injectable } from '@nestjs/common';
import {
  assertUsable,
  CredentialGuard,
  CredentialStandings,
  isStopped,
  KeyRing,
} from '#credentials';
import { StorageUnavailable } from '#documents';
import { CredentialRejected, Internal, NotFound, QuillgateError, Unavailable } from '#errors';
import { Lifecycle, pause } from '#lifecycle';
import { Log } from '#log';
import type { SignFunction } from '#pki';
import { CompletionNotices, type SigningJobHandler } from '#queue';
import { ExtensionWork } from '../extend/extension-work.js';
import { LevelWork } from '../levels/level-work.js';
import { SignedValues } from '../levels/signed-values.js';
import { isExtension } from '../records/signature-row.js';
import type { Claim, Outcome } from '../schedule/claim.js';
import { Scheduler } from '../schedule/scheduler.js';
import { SignerStates } from '../schedule/signer-states.js';
import { Slots } from '../schedule/slots.js';
import { CostlySlot } from './costly-slot.js';
import { KeyUse, NotSigned } from './key-use.js';
import { Leases } from './leases.js';
import { type Made, SignatureMaker } from './signature-maker.js';
import { SigningTelemetry } from './signing-telemetry.js';

const RETRY_MS = 250;
const STORAGE_RETRY_SECONDS = 2;

/** A worker's part in a signature: take, sign, finish, and grant the next. */
@Injectable()
export class SigningJob implements SigningJobHandler {
  constructor(
    private readonly slots: Slots,
    private readonly leases: Leases,
    private readonly standings: CredentialStandings,
    private readonly guard: CredentialGuard,
    private readonly keyRing: KeyRing,
    private readonly keyUse: KeyUse,
    private readonly maker: SignatureMaker,
    private readonly extensions: ExtensionWork,
    private readonly values: SignedValues,
    private readonly levels: LevelWork,
    private readonly scheduler: Scheduler,
    private readonly signers: SignerStates,
    private readonly notices: CompletionNotices,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
    private readonly telemetry: SigningTelemetry,
  ) {}

  async run(signer: string, signatureIds: string[]): Promise<void> {
    const takenAt = performance.now();
    const claims = await this.slots.take(signer, signatureIds);
    await Promise.all(
      claims.map((claim) => this.lifecycle.inBackground('sign', this.complete(claim, takenAt))),
    );
  }

  private async complete(claim: Claim, takenAt: number): Promise<void> {
    const { signer, id: signatureId } = claim;
    const costly = new CostlySlot(claim, this.slots, (work) => {
      void this.lifecycle.inBackground('make-way', work);
    });
    let callStartedAt = takenAt;
    const beforeKey = (isRemote: boolean): void => {
      if (!costly.endPreparation()) return;
      // The queue for the threads must not lengthen the estimates of those who are not in it.
      callStartedAt = performance.now();
      if (isRemote) void this.lifecycle.inBackground('leave-thread', this.leaveThread(claim));
    };
    await this.leases.keepDuring(claim, async () => {
      const outcome = await this.telemetry.sign(claim, () =>
        this.attempt(claim, () => costly.beforeThread(), beforeKey),
      );
      costly.endPreparation();
      if (outcome && !('error' in outcome)) {
        this.signers.noteCall(signer, (performance.now() - callStartedAt) / 1000);
      }
      const counts = await this.telemetry.finish(claim, () => this.store(claim, outcome));
      this.scheduler.fillSlots(signer);
      if (!counts) return;
      if (outcome && 'signed' in outcome) {
        const { signed, choice, document } = outcome;
        this.levels.begin({ ...claim, ...choice, failures: 0, signed }, document);
        return;
      }
      this.notices.announce([signatureId]);
      const error = outcome && 'error' in outcome ? outcome.error.name : undefined;
      this.log.info({ signatureId, signer, error }, 'signature ended');
    });
  }

  /** A remote key takes long, and the next costly document can be prepared meanwhile. */
  private async leaveThread(claim: Claim): Promise<void> {
    await this.slots.leaveThread(claim);
    this.scheduler.fillSlots(claim.signer);
  }

  /** No outcome means that nothing was signed, and the signature should wait again. */
  private async attempt(
    claim: Claim,
    beforeThread: () => Promise<AbortSignal>,
    beforeKey: (isRemote: boolean) => void,
  ): Promise<Made | Outcome | undefined> {
    try {
      if (isExtension(claim)) return await this.examine(claim, beforeThread, beforeKey);
      const standing = await this.standings.of(claim.workspaceId, claim.credentialId);
      // The credential was put on hold or stopped after the slot was granted.
      if (standing.isHeld || isStopped(standing)) return undefined;
      assertUsable(standing);
      const credential = await this.keyRing.open(standing);
      const sign: SignFunction = (toBeSigned) => {
        beforeKey(credential.isRemote);
        return this.keyUse.sign(claim, standing, credential, toBeSigned);
      };
      return await this.maker
        .make(claim, credential, sign, beforeThread)
        .catch(async (error: unknown) => {
          // Otherwise the signature would be granted again and again while the outage lasts.
          if (error instanceof StorageUnavailable) {
            await this.guard.postpone(standing, STORAGE_RETRY_SECONDS);
          }
          throw error;
        });
    } catch (error) {
      if (error instanceof NotSigned) return undefined;
      if (error instanceof Unavailable && !this.keyUse.mayBeMarkedSent(claim)) return undefined;
      if (error instanceof NotFound) {
        return { error: new CredentialRejected('deleted', 'The credential was deleted.').report };
      }
      if (error instanceof QuillgateError) return { error: error.report };
      this.log.error({ err: error, signatureId: claim.id }, 'signing failed');
      return { error: new Internal(error).report };
    }
  }

  private async examine(
    claim: Claim,
    beforeThread: () => Promise<AbortSignal>,
    beforeKey: (isRemote: boolean) => void,
  ): Promise<Made> {
    const examined = await this.extensions
      .examine(claim, await beforeThread())
      .catch(async (error: unknown) => {
        // It has no credential to postpone, and would be granted again at once.
        if (error instanceof StorageUnavailable) await pause(STORAGE_RETRY_SECONDS * 1000);
        throw error;
      });
    beforeKey(false);
    return examined;
  }

  /**
   * Retries during an outage, since this result may be the only one that the signature ever gets.
   * A stopping worker gives up if the work can simply be redone after its lease has expired.
   * Returns true if the signature has ended, or its signed value is stored.
   */
  private async store(claim: Claim, outcome: Made | Outcome | undefined): Promise<boolean> {
    const canBeRedone = !claim.hasCode && !this.keyUse.mayBeMarkedSent(claim);
    for (;;) {
      try {
        if (!outcome) return await this.slots.giveBack(claim);
        if ('signed' in outcome) return await this.values.store(claim, outcome.signed);
        return await this.slots.finish(claim, outcome);
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        if (canBeRedone && this.lifecycle.draining.aborted) return false;
        await pause(RETRY_MS);
      }
    }
  }
}
