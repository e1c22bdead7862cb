import { Injectable } from '@nestjs/common';
import { CertificateSources, CredentialRevoked, KnownRoots } from '#credentials';
import { CredentialRejected } from '#errors';
import { formatNamed, packagingOf } from '#formats';
import {
  CertificateRevoked,
  collectValidationData,
  LongTermImpossible,
  type ValidationData,
} from '#pki';
import { EncryptedOptions } from '../admit/encrypted-options.js';
import { ExtensionWork } from '../extend/extension-work.js';
import { isExtension } from '../records/signature-row.js';
import type { Attempt } from './attempt.js';

/** For this many failures, about ten seconds, an OCSP responder is preferred to a large CRL. */
const FAILURES_AWAITING_OCSP = 4;

/** Takes a signed value from level B to the one asked for. It uses no key, so it can be repeated. */
@Injectable()
export class LevelRaiser {
  constructor(
    private readonly sources: CertificateSources,
    private readonly roots: KnownRoots,
    private readonly options: EncryptedOptions,
    private readonly extensions: ExtensionWork,
  ) {}

  /** Returns the format's result at that level. */
  async raise(attempt: Attempt): Promise<Buffer> {
    const { lease, document, timestamps, turn } = attempt;
    const checkpoint = (state: () => object): void => {
      // A state with large CRLs in it would cost more to store than another timestamp does.
      if (!turn.isHeld) timestamps.checkpoint(state);
    };
    if (isExtension(lease)) {
      return this.extensions.raise(attempt, {
        checkpoint,
        ownData: (token, known) => this.dataOf(attempt, token, [], known),
        waitsForOcsp: lease.failures < FAILURES_AWAITING_OCSP,
      });
    }
    const {
      format,
      level,
      signed: { chain },
    } = lease;
    const signerCertificates = level === 'T' ? [] : await this.checkSigner(attempt);
    return formatNamed(format).extension!.extend(timestamps.state, {
      packaging: packagingOf(lease),
      level,
      options: this.options.withoutImage(lease),
      document,
      timestamp: (digest) => timestamps.stamp(digest),
      checkpoint,
      signatureData: (token) => this.dataOf(attempt, { chain, token }, signerCertificates),
      timestampData: (token, known) => this.dataOf(attempt, token, [], known),
    });
  }

  /**
   * Checks the signer's chain for revocation, and returns all its certificates. This comes first,
   * so that no timestamp is wasted on a revoked certificate or while a revocation server is down.
   * These answers are not embedded, since they are older than the timestamp.
   */
  private async checkSigner({ lease, timestamps }: Attempt): Promise<Buffer[]> {
    try {
      const anew = lease.failures > 0 && !timestamps.hasTimestamp;
      const options = { anew, roots: this.roots.of(lease.workspaceId) };
      const data = await collectValidationData(
        [lease.signed.chain],
        this.sources.of(lease.organizationId),
        {},
        options,
      );
      return data.certificates;
    } catch (error) {
      throw asRejection(error);
    }
  }

  /** A fault in the timestamp authority's chain is not final, since the operator can fix it. */
  private async dataOf(
    { lease, timestamps, turn }: Attempt,
    stamped: Buffer | { chain: Buffer[]; token: Buffer },
    signerCertificates: Buffer[],
    known: Partial<ValidationData> = { certificates: signerCertificates },
  ): Promise<ValidationData> {
    try {
      const data = await collectValidationData(
        stamped,
        this.sources.of(lease.organizationId),
        known,
        {
          roots: this.roots.of(lease.workspaceId),
          waitsForOcsp: lease.failures < FAILURES_AWAITING_OCSP,
        },
      );
      await turn.takeFor(data);
      return data;
    } catch (error) {
      const isFinal = error instanceof CertificateRevoked || error instanceof LongTermImpossible;
      const isSigners = isFinal && signerCertificates.some((it) => it.equals(error.certificate));
      if (error instanceof CertificateRevoked && !isSigners) timestamps.discard();
      throw isSigners ? asRejection(error) : error;
    }
  }
}

function asRejection(error: unknown): unknown {
  if (error instanceof CertificateRevoked) return new CredentialRevoked(error);
  if (error instanceof LongTermImpossible) {
    return new CredentialRejected('no-validation-data', error.message);
  }
  return error;
}
