import { createHash } from 'node:crypto';
import { describeCertificate } from '#pki';
import type { SigningCertificate } from '../records/signature-row.js';

/** A worker keeps an open credential's chain, so a certificate is parsed once for all it signs. */
const described = new WeakMap<Buffer[], SigningCertificate>();

/** The facts about the signing certificate that are stored with a signature. */
export function certificateOf(chain: Buffer[]): SigningCertificate {
  const known = described.get(chain);
  if (known) return known;
  const der = chain[0]!;
  const { subject, notAfter } = describeCertificate(der);
  const sha256 = createHash('sha256').update(der).digest('hex');
  const certificate = { subject, notAfter: notAfter.toISOString(), sha256 };
  described.set(chain, certificate);
  return certificate;
}
