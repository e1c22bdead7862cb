import type { X509Certificate } from 'node:crypto';
import { issuerLine, subjectLine, validityOf } from '../certificates/describe-certificate.js';
import { remembered } from '../certificates/parsed-once.js';
import type { ChainCertificate, RevocationReport, SignerReport } from './report.js';
import type { RevocationFinding } from './revocation-checker.js';
import type { Standing } from './trust.js';

export const describeSigner = remembered((certificate: X509Certificate): SignerReport => {
  const { notBefore, notAfter } = validityOf(certificate);
  return {
    subject: subjectLine(certificate),
    issuer: issuerLine(certificate),
    serialNumber: certificate.serialNumber.toLowerCase(),
    notBefore: notBefore.toISOString(),
    notAfter: notAfter.toISOString(),
    sha256: certificate.fingerprint256.replaceAll(':', '').toLowerCase(),
  };
});

export function describeChain(standing: Standing | undefined): ChainCertificate[] {
  if (!standing) return [];
  const { path, isAnchored, findings } = standing;
  return path.map((certificate, index) => {
    const finding = findings?.get(certificate);
    return {
      ...describeSigner(certificate),
      trustAnchor: isAnchored && index === path.length - 1,
      revocation: finding ? describeRevocation(finding) : null,
    };
  });
}

function describeRevocation({
  outcome,
  evidence,
  isEmbedded,
}: RevocationFinding): RevocationReport {
  return {
    status: outcome,
    source: evidence?.source ?? null,
    embedded: isEmbedded ?? false,
    thisUpdate: evidence?.thisUpdate.toISOString() ?? null,
    nextUpdate: evidence?.nextUpdate?.toISOString() ?? null,
    revokedAt: evidence?.revokedAt?.toISOString() ?? null,
  };
}
