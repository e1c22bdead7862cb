import { Injectable } from '@nestjs/common';
import { CredentialRevoked, Revocations } from '#credentials';
import { freeBytes } from '#data';
import { Blobs } from '#documents';
import { CredentialRejected, DocumentRejected, Unavailable } from '#errors';
import { Gathering } from '#lifecycle';
import { Log } from '#log';
import {
  CertificateRevoked,
  LongTermImpossible,
  TimestampFailed,
  ValidationDataUnobtainable,
} from '#pki';
import { CompletionNotices } from '#queue';
import { Traces } from '#telemetry';
import { Threads } from '#threads';
import { isExtension } from '../records/signature-row.js';
import type { Outcome } from '../schedule/claim.js';
import { certificateOf } from '../sign/signing-certificate.js';
import { StoredDocument } from '../sign/stored-document.js';
import type { Attempt } from './attempt.js';
import { AuthorityBusy } from './authority-client.js';
import { BulkyTurn } from './bulky-turn.js';
import { KeptTimestamps } from './kept-timestamps.js';
import { LevelRaiser } from './level-raiser.js';
import { type SignedLease, SignedValues } from './signed-values.js';
import { TimestampAuthority } from './timestamp-authority.js';

const MAX_BACKOFF_SECONDS = 30;
/** Faults of outside servers and certificates. Their messages may be shown to the client. */
const OUTSIDE_FAULTS = [
  TimestampFailed,
  ValidationDataUnobtainable,
  CertificateRevoked,
  LongTermImpossible,
];

/**
 * One attempt to bring a signed value to its level. It ends the signature, or schedules a retry.
 */
@Injectable()
export class LevelAttempt {
  /** Timestamps arrive one by one, and each result would get a commit of its own. */
  private readonly results = new Gathering();

  constructor(
    private readonly raiser: LevelRaiser,
    private readonly authority: TimestampAuthority,
    private readonly values: SignedValues,
    private readonly revocations: Revocations,
    private readonly blobs: Blobs,
    private readonly threads: Threads,
    private readonly notices: CompletionNotices,
    private readonly log: Log,
    private readonly traces: Traces,
  ) {}

  /** If Postgres is down, this throws, and the value is due again when its lease lapses. */
  async run(
    lease: SignedLease,
    document = new StoredDocument(lease, this.blobs, this.threads),
  ): Promise<void> {
    const timestamps = new KeptTimestamps(lease, this.authority, this.values);
    const turn = new BulkyTurn(lease.organizationId);
    try {
      await this.make({ lease, document, timestamps, turn });
    } finally {
      timestamps.close();
      turn.end();
    }
  }

  private async make(attempt: Attempt): Promise<void> {
    const { lease, document, turn } = attempt;
    let outcome: Outcome;
    try {
      const span = {
        parent: lease.traceparent,
        attributes: { 'quillgate.signature.id': lease.id },
      };
      const raised = await this.results.run(lease.organizationId, () =>
        this.traces.step('raise', span, () => this.raiser.raise(attempt)),
      );
      const certificate = isExtension(lease) ? undefined : certificateOf(lease.signed.chain);
      outcome = { result: await document.signedWith(raised), certificate };
      if (turn.isHeld) freeBytes(raised);
    } catch (error) {
      const isFinal = error instanceof CredentialRejected || error instanceof DocumentRejected;
      if (!isFinal) return this.postpone(attempt, error);
      if (error instanceof CredentialRevoked) {
        const { workspaceId, signed } = lease;
        await this.revocations.stopUnlessLifted(workspaceId, signed.chain, error.revocation);
      }
      outcome = { error: error.report };
    }
    const hasEnded = await this.values.finish(lease, outcome);
    if (turn.isHeld && 'result' in outcome) freeBytes(outcome.result.blob.ciphertext);
    if (!hasEnded) return;
    this.notices.announce([lease.id]);
    const error = 'error' in outcome ? outcome.error.name : undefined;
    this.log.info({ signatureId: lease.id, error }, 'signature ended');
  }

  private async postpone({ lease, timestamps }: Attempt, err: unknown): Promise<void> {
    await timestamps.store();
    if (err instanceof Unavailable) throw err;
    const isOutside = OUTSIDE_FAULTS.some((Fault) => err instanceof Fault);
    this.log[isOutside ? 'warn' : 'error']({ err, signatureId: lease.id }, 'level not reached');
    const fault = isOutside ? (err as Error).message : 'Something went wrong in the service.';
    const backoff = Math.min(2 ** lease.failures, MAX_BACKOFF_SECONDS) * (0.5 + Math.random() / 2);
    const seconds = err instanceof AuthorityBusy ? err.seconds + Math.random() : backoff;
    await this.values.postpone(lease, fault, seconds);
  }
}
