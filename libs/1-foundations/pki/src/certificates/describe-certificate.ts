import { X509Certificate } from 'node:crypto';
import { remembered } from './parsed-once.js';

export interface CertificateDescription {
  /** One line in the style of RFC 4514, with the common name first. */
  subject: string;
  notBefore: Date;
  notAfter: Date;
  keyType: 'rsa' | 'ec';
  pem: string;
}

export function describeCertificate(der: Buffer): CertificateDescription {
  const certificate = new X509Certificate(der);
  return {
    subject: subjectLine(certificate),
    ...validityOf(certificate),
    keyType: certificate.publicKey.asymmetricKeyType === 'ec' ? 'ec' : 'rsa',
    pem: certificate.toString(),
  };
}

export const validityOf = remembered(({ validFrom, validTo }: X509Certificate) => ({
  notBefore: new Date(validFrom),
  notAfter: new Date(validTo),
}));

export function subjectLine(certificate: X509Certificate): string {
  return nameLine(certificate.subject);
}

/** Names the certificate, as the start of a message. */
export function named(certificate: X509Certificate): string {
  return `The certificate "${subjectLine(certificate)}"`;
}

export function issuerLine(certificate: X509Certificate): string {
  return nameLine(certificate.issuer);
}

/** Takes a name as Node prints it: an attribute on each line. */
export function nameLine(name: string | undefined): string {
  // Node escapes the values, so these separators cannot occur in one. An empty name is undefined.
  const attributes = name?.split(/\n| \+ /).reverse() ?? [];
  const isCommonName = (attribute: string): boolean => attribute.startsWith('CN=');
  return [...attributes.filter(isCommonName), ...attributes.filter((a) => !isCommonName(a))]
    .join(',')
    .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, (c) => encodeURIComponent(c).replaceAll('%', '\\'));
}
