import type { X509Certificate } from 'node:crypto';
import { certificateFields, Oid, validityOf } from '#pki';

/** When the eIDAS regulation replaced the directive: 1 July 2016 in Brussels. */
export const EIDAS_START = new Date('2016-06-30T22:00:00Z');

export type CertificateType = 'signature' | 'seal' | 'website';

const QC_STATEMENTS = '1.3.6.1.5.5.7.1.3';
const CERTIFICATE_POLICIES = '2.5.29.32';
/** From ETSI EN 319 412-5. */
const Statement = {
  compliance: '0.4.0.1862.1.1',
  device: '0.4.0.1862.1.4',
  type: '0.4.0.1862.1.6',
  otherLegislation: '0.4.0.1862.1.7',
  deviceOfOtherLegislation: '0.4.0.1862.1.9',
};
const TYPES = new Map<string, CertificateType>([
  ['0.4.0.1862.1.6.1', 'signature'],
  ['0.4.0.1862.1.6.2', 'seal'],
  ['0.4.0.1862.1.6.3', 'website'],
]);
/** From ETSI TS 101 456. They count only in a certificate from before eIDAS. */
const OldPolicy = { withDevice: '0.4.0.1456.1.1', plain: '0.4.0.1456.1.2' };
/** In the order of their bits, as a list spells them. */
const KEY_USAGES = [
  'digitalSignature',
  'nonRepudiation',
  'keyEncipherment',
  'dataEncipherment',
  'keyAgreement',
  'keyCertSign',
  'crlSign',
  'encipherOnly',
  'decipherOnly',
];

/** What a certificate says about itself. A trusted list may overrule it. */
export interface Claims {
  issuedAt: Date;
  isQualified: boolean;
  /** The key is in a qualified device, a QSCD. */
  hasDevice: boolean;
  /** Undefined if it states several, or nothing to tell it from. */
  type: CertificateType | undefined;
  keyUsages: string[];
  policies: string[];
  purposes: string[];
  subjectAttributes: string[];
}

/** Returns undefined if an extension that bears on them cannot be read. */
export function claimsOf(certificate: X509Certificate): Claims | undefined {
  try {
    return readClaims(certificate);
  } catch {
    return undefined;
  }
}

function readClaims(certificate: X509Certificate): Claims {
  const { extension, subject } = certificateFields(certificate.raw);
  const statements = new Map(extension(QC_STATEMENTS)?.children.map((it) => [it.at(0).oid, it]));
  const policies = extension(CERTIFICATE_POLICIES)?.children.map((it) => it.at(0).oid) ?? [];
  const usage = extension(Oid.keyUsage)?.bits;
  const issuedAt = validityOf(certificate).notBefore;
  const isOld = issuedAt < EIDAS_START;
  const hasOld = (policy: string): boolean => isOld && policies.includes(policy);

  const complies = statements.has(Statement.compliance) || Object.values(OldPolicy).some(hasOld);
  const hasDevice = statements.has(Statement.device) || hasOld(OldPolicy.withDevice);
  const stated = isOld ? [] : (statements.get(Statement.type)?.at(1).children ?? []);
  const types = [...new Set(stated.flatMap(({ oid }) => TYPES.get(oid) ?? []))];
  if (types.length === 0 && complies) types.push('signature');
  return {
    issuedAt,
    isQualified: complies && !statements.has(Statement.otherLegislation),
    hasDevice: hasDevice && !statements.has(Statement.deviceOfOtherLegislation),
    type: types.length === 1 ? types[0] : undefined,
    keyUsages: KEY_USAGES.filter((_, bit) => (usage?.[bit >> 3] ?? 0) & (0x80 >> (bit % 8))),
    policies,
    purposes: extension(Oid.extendedKeyUsage)?.children.map(({ oid }) => oid) ?? [],
    subjectAttributes: subject.children.flatMap(({ children }) =>
      children.map((it) => it.at(0).oid),
    ),
  };
}
