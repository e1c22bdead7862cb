import { X509Certificate } from 'node:crypto';
import { findIssuer } from '../certificates/certificate-checks.js';
import { readCrlStatus } from '../revocation/crl.js';
import { readOcspStatus } from '../revocation/ocsp.js';
import { Collection } from './collection.js';
import { CertificateRevoked, LongTermImpossible, ValidationDataUnobtainable } from './errors.js';
import { unlessFailing } from './inquiry.js';
import type { ValidationData, ValidationSources } from './validation-data.js';

export interface ChainStatus {
  revocation?: CertificateRevoked;
  /** Why some certificate's sources gave no usable answer. */
  unanswered?: ValidationDataUnobtainable;
  /** The verified answers that report a certificate as good. */
  good: ValidationData;
}

/**
 * Fetches a fresh revocation status for each certificate of a chain, leaf first. If a certificate
 * names no source, or its sources are down, its issuer is still checked.
 */
export async function askChainStatus(
  chain: readonly Buffer[],
  sources: ValidationSources,
): Promise<ChainStatus> {
  const certificates = chain.map((der) => new X509Certificate(der));
  const collection = new Collection(sources, [...certificates], {}, { askedSince: new Date() });
  const status: ChainStatus = { good: collection.data };
  for (const certificate of certificates) {
    try {
      // This skips any certificate that an earlier round has already checked.
      await collection.addChainOf(certificate);
    } catch (error) {
      if (error instanceof CertificateRevoked) return { ...status, revocation: error };
      if (error instanceof ValidationDataUnobtainable) status.unanswered ??= error;
      else if (!(error instanceof LongTermImpossible)) throw error;
    }
  }
  return status;
}

/** Whether an answer that was issued after `time` reports the certificate as good. */
export async function isGoodAfter(
  { good }: ChainStatus,
  der: Buffer,
  time: Date,
): Promise<boolean> {
  const certificate = new X509Certificate(der);
  const pool = good.certificates.map((each) => new X509Certificate(each));
  const issuer = findIssuer(certificate, pool, new Date());
  if (!issuer) return false;
  const statuses = await Promise.all([
    ...good.ocspResponses.map((it) => unlessFailing(() => readOcspStatus(it, certificate, issuer))),
    ...good.crls.map((it) => unlessFailing(() => readCrlStatus(it, certificate, issuer))),
  ]);
  return statuses.some((status) => status && !status.revokedAt && status.thisUpdate > time);
}
