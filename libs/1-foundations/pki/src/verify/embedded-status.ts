import type { X509Certificate } from 'node:crypto';
import { certificateFields } from '../certificates/certificate-fields.js';
import type { CertificateStatus } from '../revocation/certificate-status.js';
import { readCrlStatus } from '../revocation/crl.js';
import { type MayAnswer, readOcspStatus } from '../revocation/ocsp.js';
import type { Material } from './material.js';

export interface Link {
  certificate: X509Certificate;
  issuer: X509Certificate;
  /** Only on a path to a listed service. */
  mayAnswer?: MayAnswer;
}

/** A document's signatures share its store, so each answer is read once for each certificate. */
const known = new WeakMap<Buffer, Map<string, CertificateStatus | undefined>>();

/** What the authentic answers in the file say of the certificate, however old they are. */
export function embeddedStatuses(link: Link, material: Material): CertificateStatus[] {
  const { certificate, issuer, mayAnswer } = link;
  const key = keyOf(link);
  const readWith = (reader: typeof readOcspStatus, answer: Buffer): CertificateStatus[] => {
    const statuses = known.get(answer) ?? new Map<string, CertificateStatus | undefined>();
    known.set(answer, statuses);
    try {
      if (!statuses.has(key)) statuses.set(key, reader(answer, certificate, issuer, mayAnswer));
    } catch {
      statuses.set(key, undefined);
    }
    const status = statuses.get(key);
    return status ? [status] : [];
  };
  const serial = certificateFields(certificate.raw).serialNumber.bytes;
  return [
    ...material.ocspResponses
      .filter((answer) => answer.includes(serial))
      .flatMap((answer) => readWith(readOcspStatus, answer)),
    ...material.crls.flatMap((crl) => readWith(readCrlStatus, crl)),
  ];
}

export function keyOf({ certificate, issuer, mayAnswer }: Link): string {
  return certificate.fingerprint256 + issuer.fingerprint256 + (mayAnswer ? ' listed' : '');
}
