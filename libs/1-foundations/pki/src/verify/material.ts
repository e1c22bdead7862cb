import type { X509Certificate } from 'node:crypto';
import { certificateFields } from '../certificates/certificate-fields.js';
import { validityOf } from '../certificates/describe-certificate.js';
import { parseCertificate } from '../certificates/parsed-once.js';
import type { ValidationData } from '../long-term/validation-data.js';

const MAX_OF_A_KIND = 1000;
const MAX_CERTIFICATE_BYTES = 2 ** 15;
const MAX_OCSP_BYTES = 2 ** 17;

/** The validation data in a file. None of it is trusted just because the file contains it. */
export interface Material {
  certificates: X509Certificate[];
  ocspResponses: Buffer[];
  crls: Buffer[];
}

export const NO_MATERIAL: Material = { certificates: [], ocspResponses: [], crls: [] };

/** Anyone can add to this data, so an item that is unreadable or past a limit is only left out. */
export function materialOf({ certificates, ocspResponses, crls }: ValidationData): Material {
  const upTo = (maxBytes: number, items: Buffer[]): Buffer[] =>
    items.filter(({ length }) => length <= maxBytes).slice(0, MAX_OF_A_KIND);
  return {
    certificates: upTo(MAX_CERTIFICATE_BYTES, certificates).flatMap(unlessUnreadable),
    ocspResponses: upTo(MAX_OCSP_BYTES, ocspResponses),
    crls: upTo(Infinity, crls),
  };
}

export function joined(...all: Material[]): Material {
  return {
    certificates: all.flatMap(({ certificates }) => certificates),
    ocspResponses: all.flatMap(({ ocspResponses }) => ocspResponses),
    crls: all.flatMap(({ crls }) => crls),
  };
}

function unlessUnreadable(der: Buffer): X509Certificate[] {
  try {
    const certificate = parseCertificate(der);
    certificateFields(certificate.raw);
    const { notBefore, notAfter } = validityOf(certificate);
    return Number.isNaN(notAfter.getTime() - notBefore.getTime()) ? [] : [certificate];
  } catch {
    return [];
  }
}
