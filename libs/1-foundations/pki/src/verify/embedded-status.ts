import type { X509Certificate } from 'node:crypto';
import { certificateFields } from '../certificates/certificate-fields.js';
import type { CertificateStatus, StatusTimes } from '../revocation/certificate-status.js';
import { readCrlStatus, statedCrlTimes } from '../revocation/crl.js';
import {
  type MayAnswer,
  readOcspStatus,
  respondersAmong,
  statedOcspTimes,
} from '../revocation/ocsp.js';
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
  const fromOcsp = (answer: Buffer): CertificateStatus | undefined => {
    const responders = respondersAmong(material.certificates, answer);
    const key = keyOf(link) + responders.map((it) => it.fingerprint256).join();
    return once(answer, key, () =>
      readOcspStatus(answer, certificate, issuer, mayAnswer, responders),
    );
  };
  const fromCrl = (crl: Buffer): CertificateStatus | undefined =>
    once(crl, keyOf(link), () => readCrlStatus(crl, certificate, issuer));
  return [
    ...readable(answersNaming(certificate, material), fromOcsp),
    ...readable(material.crls, fromCrl),
  ];
}

/** A read that throws is not repeated either. */
function once(
  answer: Buffer,
  key: string,
  read: () => CertificateStatus,
): CertificateStatus | undefined {
  const statuses = known.get(answer) ?? new Map<string, CertificateStatus | undefined>();
  known.set(answer, statuses);
  if (!statuses.has(key)) {
    statuses.set(key, undefined);
    statuses.set(key, read());
  }
  return statuses.get(key);
}

function readable<T>(answers: Buffer[], read: (answer: Buffer) => T | undefined): T[] {
  return answers.flatMap((answer) => {
    try {
      return read(answer) ?? [];
    } catch {
      return [];
    }
  });
}

/** When the file's answers about the certificate claim to hold. Anyone may have written them. */
export function statedStatuses(certificate: X509Certificate, material: Material): StatusTimes[] {
  return [
    ...readable(answersNaming(certificate, material), (it) => statedOcspTimes(it, certificate)),
    ...readable(material.crls, (crl) => statedCrlTimes(crl, certificate)),
  ];
}

function answersNaming(certificate: X509Certificate, { ocspResponses }: Material): Buffer[] {
  const serial = certificateFields(certificate.raw).serialNumber.bytes;
  return ocspResponses.filter((answer) => answer.includes(serial));
}

export function keyOf({ certificate, issuer, mayAnswer }: Link): string {
  return certificate.fingerprint256 + issuer.fingerprint256 + (mayAnswer ? ' listed' : '');
}
