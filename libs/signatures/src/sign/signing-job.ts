import { Injectable } from '@nestjs/common';
import type { SignFunction } from '#ades';
import { assertUsable, CredentialStandings, KeyRing } from '#credentials';
import { Internal, Log, pause, QuillgateError, translatePrismaError, Unavailable } from '#platform';
import { CompletionNotices, type SigningJobHandler } from '#queue';
import { Scheduler } from '../schedule/scheduler.js';
import { SignerStates } from '../schedule/signer-states.js';
import { type Claim, type Outcome, Slots } from '../schedule/slots.js';
import { KeyUse, NotSigned } from './key-use.js';
import { Leases } from './leases.js';
import { SignatureMaker } from './signature-maker.js';

const RETRY_MS = 250;

/** A worker's part in a signature: take, sign, finish, and grant the next. */
@Injectable()
export class SigningJob implements SigningJobHandler {
  constructor(
    private readonly slots: Slots,
    private readonly leases: Leases,
    private readonly standings: CredentialStandings,
    private readonly keyRing: KeyRing,
    private readonly keyUse: KeyUse,
    private readonly maker: SignatureMaker,
    private readonly scheduler: Scheduler,
    private readonly signers: SignerStates,
    private readonly notices: CompletionNotices,
    private readonly log: Log,
  ) {}

  async run(signer: string, signatureId: string): Promise<void> {
    const takenAt = performance.now();
    const claim = await this.slots.take(signer, signatureId);
    if (!claim) return;

    await this.leases.keepDuring(claim, async () => {
      const outcome = await this.attempt(claim);
      if (outcome && 'result' in outcome) {
        this.signers.noteCall(signer, (performance.now() - takenAt) / 1000);
      }
      const ended = await untilStored(() =>
        outcome ? this.slots.finish(claim, outcome) : this.slots.giveBack(claim),
      );
      this.scheduler.fillSlots(signer);
      if (!ended) return;
      this.notices.announce([signatureId]);
      const error = outcome && 'error' in outcome ? outcome.error.name : undefined;
      this.log.info({ signatureId, signer, error }, 'signature ended');
    });
  }

  /** No outcome means that nothing was signed, and the signature should wait again. */
  private async attempt(claim: Claim): Promise<Outcome | undefined> {
    try {
      const standing = await this.standings.of(claim.workspaceId, claim.credentialId);
      // Held back since the grant.
      if (standing.isHeld || standing.pinState === 'wrong') return undefined;
      assertUsable(standing);
      const { key, cms } = await this.keyRing.open(standing);
      const sign: SignFunction = (toBeSigned) => this.keyUse.sign(claim, standing, key, toBeSigned);
      return { result: await this.maker.make(claim, cms, sign) };
    } catch (thrown) {
      const error = translatePrismaError(thrown);
      if (error instanceof NotSigned || error instanceof Unavailable) return undefined;
      if (error instanceof QuillgateError) return { error: error.report };
      this.log.error({ err: error, signatureId: claim.id }, 'signing failed');
      return { error: new Internal(error).report };
    }
  }
}

/** A result in hand may be the only one that the signature ever gets, so it outwaits an outage. */
async function untilStored<Result>(step: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      await pause(RETRY_MS);
    }
  }
}
