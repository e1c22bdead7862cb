import { createHash, type X509Certificate } from 'node:crypto';
import {
  CertificateRevoked,
  collectForPath,
  joined,
  LongTermImpossible,
  type Material,
  materialOf,
  NO_MATERIAL,
  readSoleSigner,
  readTstInfo,
  type Standing,
  type Trust,
  type ValidationData,
  type ValidationSources,
} from '#pki';
import { trustOf } from '../verify-document.js';
import { reaches } from './check-extension.js';
import type { Anchors, ExaminedEntry } from './examine-signed.js';
import { ExtensionRefused, refusalFor } from './extension-refused.js';

const NO_DATA: ValidationData = { certificates: [], ocspResponses: [], crls: [] };

export interface Stamp {
  authority?: X509Certificate;
  time: Date;
  material: Material;
}

/** Reads a token that a verification has found intact. */
export function stampOf(token: Buffer, known: ValidationData = NO_DATA): Stamp {
  const { info, material: own } = readSoleSigner(token);
  const material = joined(
    { ...NO_MATERIAL, certificates: own.certificates },
    materialOf({ ...NO_DATA, certificates: known.certificates }),
  );
  const authority = material.certificates.find(info.identifies);
  return { authority, time: readTstInfo(info.content!).time, material };
}

/**
 * Validation data for the certificates in anyone's file. A certificate chooses its own URLs, so they
 * are fetched only if it has a sound path to what the workspace trusts.
 */
export class ForeignData {
  /** Why the first chain was left as it is. That matters only if the level is then not reached. */
  obstacle: ExtensionRefused | undefined;
  private readonly trust: Trust;

  constructor(
    private readonly entries: ExaminedEntry[],
    anchors: Anchors,
    private readonly sources: ValidationSources,
    private readonly waitsForOcsp: boolean,
  ) {
    this.trust = trustOf({ ...anchors, now: new Date() });
  }

  /** For those among `candidates` that made a signature which lacks its data. */
  async ofSigners(
    candidates: Buffer[],
    known: ValidationData,
    stampedAt?: Date,
  ): Promise<ValidationData[]> {
    const lacking = new Set(this.entries.filter((it) => !reaches(it, 'LT')).map((it) => it.signer));
    const certificates = candidates.filter((it) =>
      lacking.delete(createHash('sha256').update(it).digest('hex')),
    );
    const material = materialOf({ ...NO_DATA, certificates: known.certificates });
    const all: ValidationData[] = [];
    for (const signer of materialOf({ ...NO_DATA, certificates }).certificates) {
      const standing = await this.trust.judgeSigner(signer, material, this.trust.now);
      // The file's own answers are older than the timestamp, or the signature would not lack any.
      const when = { stampedAt, proven: stampedAt && { certificate: signer, at: stampedAt } };
      all.push(await this.collect("A signer's", standing, material, {}, when));
    }
    return all;
  }

  async ofAuthority(
    { authority, time, material }: Stamp,
    known: ValidationData = NO_DATA,
  ): Promise<ValidationData> {
    if (!authority) return NO_DATA;
    const standing = await this.trust.judgeAuthority(authority, time, {
      material,
      at: this.trust.now,
    });
    return this.collect("An earlier timestamp's", standing, material, known, { stampedAt: time });
  }

  private async collect(
    whose: string,
    { path, findings, reasons, listing }: Standing,
    { certificates }: Material,
    known: Partial<ValidationData>,
    when: Parameters<typeof collectForPath>[4],
  ): Promise<ValidationData> {
    const lead = `${whose} certificate rules out validation data`;
    // Only a sound path to an anchor has findings.
    if (!findings) return this.leave(refusalFor(reasons[0]!.code, lead));
    const others = [...this.trust.anchors, ...certificates];
    const preferences = {
      ...when,
      askedSince: new Date(),
      waitsForOcsp: this.waitsForOcsp,
      mayAnswer: listing?.isInForce ? listing.mayAnswer : undefined,
    };
    try {
      return await collectForPath(path, others, this.sources, known, preferences);
    } catch (error) {
      if (error instanceof CertificateRevoked) {
        throw refusalFor(
          'certificate-revoked',
          `${whose} certificate, or its issuer's, is revoked`,
        );
      }
      if (!(error instanceof LongTermImpossible)) throw error;
      const message = `${whose} chain names no OCSP responder or CRL that can be used.`;
      return this.leave(new ExtensionRefused('no-validation-data', message));
    }
  }

  private leave(obstacle: ExtensionRefused): ValidationData {
    this.obstacle ??= obstacle;
    return NO_DATA;
  }
}
