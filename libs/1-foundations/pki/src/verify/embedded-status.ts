import type { X509Certificate } from 'node:crypto';
import { certificateFields } from '../certificates/certificate-fields.js';
import type { CertificateStatus, StatusTimes } from '../revocation/certificate-status.js';
import { readCrlStatus, statedCrlTimes } from '../revocation/crl.js';
import { type MayAnswer, readOcspStatus, statedOcspTimes } from '../revocation/ocsp.js';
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
  return [
    ...answersNaming(certificate, material).flatMap((answer) => readWith(readOcspStatus, answer)),
    ...material.crls.flatMap((crl) => readWith(readCrlStatus, crl)),
  ];
}

/** When the file's answers about the certificate claim to hold. Anyone may have written them. */
export function statedStatuses(certificate: X509Certificate, material: Material): StatusTimes[] {
  const readWith = (reader: typeof statedCrlTimes, answer: Buffer): StatusTimes | [] => {
    try {
      return reader(answer, certificate) ?? [];
    } catch {
      return [];
    }
  };
  return [
    ...answersNaming(certificate, material).flatMap((answer) => readWith(statedOcspTimes, answer)),
    ...material.crls.flatMap((crl) => readWith(statedCrlTimes, crl)),
  ];
}

function answersNaming(certificate: X509Certificate, { ocspResponses }: Material): Buffer[] {
  const serial = certificateFields(certificate.raw).serialNumber.bytes;
  return ocspResponses.filter((answer) => answer.includes(serial));
}

export function keyOf({ certificate, issuer, mayAnswer }: Link): string {
  return certificate.fingerprint256 + issuer.fingerprint256 + (mayAnswer ? ' listed' : '');
}
