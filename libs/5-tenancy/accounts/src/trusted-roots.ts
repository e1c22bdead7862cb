import { createHash, X509Certificate } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { formatBytes, KIB } from '#data';
import { shown } from '#data/names';
import { InvalidField } from '#errors';
import {
  asPem,
  certificatesIn,
  holdsCertificates,
  type PemBlock,
  pemBlocks,
  subjectLine,
  validityOf,
} from '#pki';

export const MAX_TRUSTED_ROOTS = 200;
/** Every verification reads all of a workspace's roots. */
export const MAX_ROOT_BYTES = 32 * KIB;
const MAX_AUDITED_SUBJECT = 500;

const DAMAGED = 'holds a certificate that is damaged or cut short';

/** One clean PEM text for each certificate. A bundle is split, so that none of it is overlooked. */
export async function readTrustedRoots(list: string, texts: string[]): Promise<string[]> {
  const roots: string[] = [];
  for (const [index, text] of texts.entries()) {
    const field = `${list}.${index}`;
    const certificates = certificatesOf(field, text);
    if (roots.length + certificates.length > MAX_TRUSTED_ROOTS) {
      throw new InvalidField(list, `must hold at most ${MAX_TRUSTED_ROOTS} certificates`);
    }
    for (const der of certificates) {
      roots.push(readCertificate(field, der));
      await setImmediate();
    }
  }
  return [...new Set(roots)];
}

/** Takes what `readTrustedRoots` has read. A root that is both added and removed is removed. */
export function editTrustedRoots(roots: string[], added: string[], removed: string[]): string[] {
  const edited = [...new Set([...roots, ...added])].filter((root) => !removed.includes(root));
  if (edited.length <= MAX_TRUSTED_ROOTS) return edited;
  throw new InvalidField(
    'addTrustedRoots',
    `would take the workspace past ${MAX_TRUSTED_ROOTS} trusted roots`,
  );
}

export interface DescribedRoot {
  pem: string;
  subject: string;
  notBefore: Date;
  notAfter: Date;
  fingerprint: string;
}

/** A root as the audit log holds it. The date is null if it cannot be read. */
export type AuditedRoot = Pick<DescribedRoot, 'subject' | 'fingerprint'> & {
  notAfter: string | null;
};

export async function describeTrustedRoots(roots: string[]): Promise<DescribedRoot[]> {
  const described = [];
  for (const pem of roots) {
    const root = new X509Certificate(pem);
    const { notBefore, notAfter } = validityOf(root);
    const fingerprint = fingerprintOf(pem);
    described.push({ pem, subject: subjectLine(root), notBefore, notAfter, fingerprint });
    await setImmediate();
  }
  return described;
}

export async function auditedRoots(roots: string[]): Promise<AuditedRoot[]> {
  return (await describeTrustedRoots(roots)).map(({ subject, notAfter, fingerprint }) => ({
    subject: shown(subject, MAX_AUDITED_SUBJECT),
    notAfter: notAfter.toJSON(),
    fingerprint,
  }));
}

/** What an audit event says of a new list of roots. */
export async function auditedRootChanges(before: string[], after: string[]): Promise<object> {
  return {
    trustedRoots: after.map(fingerprintOf),
    addedRoots: await auditedRoots(after.filter((root) => !before.includes(root))),
    removedRoots: await auditedRoots(before.filter((root) => !after.includes(root))),
  };
}

/** The certificate's SHA-256 fingerprint. */
export function fingerprintOf(pem: string): string {
  return createHash('sha256')
    .update(pem.replace(/-----[A-Z ]+-----/g, ''), 'base64')
    .digest('hex');
}

function certificatesOf(field: string, text: string): Buffer[] {
  let blocks: PemBlock[];
  try {
    blocks = pemBlocks(asPem(text, 'CERTIFICATE'));
  } catch {
    throw new InvalidField(field, DAMAGED);
  }
  if (!blocks.every(holdsCertificates)) {
    throw new InvalidField(field, 'must hold certificates alone, and no key or other PEM block');
  }
  const certificates = blocks.flatMap(certificatesIn);
  if (certificates.length > 0) return certificates;
  throw new InvalidField(field, 'must be certificates: PEM text, or base64 of a DER or .p7b file');
}

function readCertificate(field: string, der: Buffer): string {
  if (der.length > MAX_ROOT_BYTES) {
    throw new InvalidField(
      field,
      `holds a certificate of more than ${formatBytes(MAX_ROOT_BYTES)}`,
    );
  }
  try {
    return new X509Certificate(der).toString();
  } catch {
    throw new InvalidField(field, DAMAGED);
  }
}
