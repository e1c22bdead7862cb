import { Injectable } from '@nestjs/common';
import { addValidationData } from '#cades';
import { CertificateSources, CredentialRevoked } from '#credentials';
import { CredentialRejected } from '#errors';
import { embedCms } from '#pades';
import {
  addSignatureTimestamp,
  CertificateRevoked,
  collectValidationData,
  LongTermImpossible,
  type ValidationData,
} from '#pki';
import { EncryptedOptions } from '../admit/encrypted-options.js';
import { appendData, prepareTimestamp } from '../sign/pdf-tasks.js';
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

  /** Answers all that follows the document in the signed file. */
  async raise(lease: SignedLease, document: StoredDocument): Promise<Buffer> {
    const { level, signed } = lease;
    const signerCertificates = level === 'T' ? undefined : await this.checkSigner(lease);
    const cms = await addSignatureTimestamp(signed.cms, (digest) => this.authority.stamp(digest));
    const data = signerCertificates && (await this.dataOf(cms, signerCertificates));
    if (!signed.pdf) return data ? addValidationData(cms, data) : cms;

    let tail = embedCms(signed.pdf, cms);
    if (!data) return tail;
    const { password } = this.options.withoutImage(lease);
    const withData = async (data: ValidationData): Promise<Buffer> =>
      Buffer.concat([tail, await document.run(appendData, { password, data }, { tail })]);
    tail = await withData(data);
    if (level === 'LT') return tail;

    const prepared = await document.run(prepareTimestamp, { password }, { tail });
    const { token } = await this.authority.stamp(prepared.digest);
    tail = Buffer.concat([tail, embedCms(prepared, token)]);
    // An authority may answer with another of its certificates each time.
    const tokenData = await collectValidationData(token, this.sources, data);
    return holdsAll(data, tokenData) ? tail : withData(tokenData);
  }

  /**
   * Answers the certificates of the signer's whole chain. It comes before the timestamp, so that a
   * revoked certificate or a source's outage costs none. Its answers are too old to be embedded.
   */
  private async checkSigner({ signed, failures }: SignedLease): Promise<Buffer[]> {
    try {
      const anew = failures > 0;
      return (await collectValidationData([signed.chain], this.sources, {}, { anew })).certificates;
    } catch (error) {
      throw asRejection(error);
    }
  }

  /** Faults in the authority's chain are the operator's to mend, so they end nothing. */
  private async dataOf(stamped: Buffer, signerCertificates: Buffer[]): Promise<ValidationData> {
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

function holdsAll(data: ValidationData, other: ValidationData): boolean {
  return (['certificates', 'ocspResponses', 'crls'] as const).every((kind) =>
    other[kind].every((item) => data[kind].some((held) => held.equals(item))),
  );
}
