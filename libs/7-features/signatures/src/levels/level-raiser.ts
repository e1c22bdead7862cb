import { Injectable } from '@nestjs/common';
import { CertificateSources, CredentialRevoked } from '#credentials';
import { CredentialRejected } from '#errors';
import { formatNamed, packagingOf } from '#formats';
import {
  CertificateRevoked,
  collectValidationData,
  LongTermImpossible,
  type ValidationData,
} from '#pki';
import { EncryptedOptions } from '../admit/encrypted-options.js';
import type { StoredDocument } from '../sign/stored-document.js';
import type { SignedLease } from './signed-values.js';
import { TimestampAuthority } from './timestamp-authority.js';

/** Takes a signed value from level B to the one asked for. It uses no key, so it can be repeated. */
@Injectable()
export class LevelRaiser {
  constructor(
    private readonly authority: TimestampAuthority,
    private readonly sources: CertificateSources,
    private readonly options: EncryptedOptions,
  ) {}

  /** Returns the format's result at that level. */
  async raise(lease: SignedLease, document: StoredDocument): Promise<Buffer> {
    const {
      format,
      level,
      signed: { state, chain },
    } = lease;
    const signerCertificates = level === 'T' ? [] : await this.checkSigner(lease);
    return formatNamed(format).extension!.extend(state, {
      packaging: packagingOf(lease),
      level,
      options: this.options.withoutImage(lease),
      document,
      timestamp: (digest) => this.authority.stamp(digest),
      signatureData: (token) => this.dataOf({ chain, token }, signerCertificates),
      timestampData: (token, known) => collectValidationData(token, this.sources, known),
    });
  }

  /**
   * Checks the signer's chain for revocation, and returns all its certificates. This comes first,
   * so that no timestamp is wasted on a revoked certificate or while a revocation server is down.
   * These answers are not embedded, since they are older than the timestamp.
   */
  private async checkSigner({ signed, failures }: SignedLease): Promise<Buffer[]> {
    try {
      const anew = failures > 0;
      return (await collectValidationData([signed.chain], this.sources, {}, { anew })).certificates;
    } catch (error) {
      throw asRejection(error);
    }
  }

  /** A fault in the timestamp authority's chain is not final, since the operator can fix it. */
  private async dataOf(
    stamped: { chain: Buffer[]; token: Buffer },
    signerCertificates: Buffer[],
  ): Promise<ValidationData> {
    try {
      const known = { certificates: signerCertificates };
      return await collectValidationData(stamped, this.sources, known);
    } catch (error) {
      const isFinal = error instanceof CertificateRevoked || error instanceof LongTermImpossible;
      const isSigners = isFinal && signerCertificates.some((it) => it.equals(error.certificate));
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
