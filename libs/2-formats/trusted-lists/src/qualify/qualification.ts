import type { ListingQuestion, Qualification } from '#pki';
import { type Period, periodAt, type Service } from '../service.js';
import { type CertificateType, type Claims, claimsOf, EIDAS_START } from './certificate-claims.js';
import { qualifiersFor } from './criteria.js';
import { hasQualifiedStatus } from './statuses.js';

const TYPES = {
  signature: { use: 'ForeSignatures', qualifier: 'QCForESig' },
  seal: { use: 'ForeSeals', qualifier: 'QCForESeal' },
  website: { use: 'ForWebSiteAuthentication', qualifier: 'QCForWSA' },
} as const;

const QUALIFICATIONS = {
  signature: { inDevice: 'QESig', elsewhere: 'AdESig-QC' },
  seal: { inDevice: 'QESeal', elsewhere: 'AdESeal-QC' },
} as const;

/** What one service says about a certificate at one time. */
interface Ruling {
  service: Service;
  /** What it is a qualified certificate for, or null if it is none. */
  type: CertificateType | null;
  hasDevice: boolean;
}

/**
 * Applies ETSI TS 119 615 to all the services that a certificate chains to. Returns the
 * qualification, and the services that give it.
 */
export function qualify(
  question: ListingQuestion,
  reached: Service[],
): { qualification: Qualification; by: Service[] } | undefined {
  const services = reached.filter(({ isOutsideEu }) => !isOutsideEu);
  if (question.use === 'timestamping') {
    const by = services.filter((service) => isQualifiedTsa(service, question));
    return by.length > 0 ? { qualification: 'QTSA', by } : undefined;
  }
  const claims = claimsOf(question.leaf);
  if (!claims) return undefined;
  // The certificate must be qualified at both times. The device counts only at the second.
  const [issued] = agreedRulings(claims, services, claims.issuedAt);
  const rulings = agreedRulings(claims, services, question.at);
  const [signed] = rulings;
  if (!signed?.type || signed.type === 'website' || signed.type !== issued?.type) return undefined;
  return {
    qualification: QUALIFICATIONS[signed.type][signed.hasDevice ? 'inDevice' : 'elsewhere'],
    by: rulings.map(({ service }) => service),
  };
}

/** Whoever has the key can state any time, so the status must also hold at the proven one. */
function isQualifiedTsa(service: Service, { at, stated = at }: ListingQuestion): boolean {
  return [stated, at].every((time) => {
    const period = periodAt(service, time);
    return period?.type === 'TSA/QTST' && time >= EIDAS_START && hasQualifiedStatus(period, time);
  });
}

/** If services contradict each other, none of them counts. */
function agreedRulings(claims: Claims, services: Service[], time: Date): Ruling[] {
  const rulings = services.flatMap((service) => rulingOf(service, claims, time) ?? []);
  const outcomes = new Set(rulings.map(({ type, hasDevice }) => type && `${type} ${hasDevice}`));
  return outcomes.size === 1 ? rulings : [];
}

/** Returns undefined if the service is not about such certificates at that time. */
function rulingOf(service: Service, claims: Claims, time: Date): Ruling | undefined {
  const period = periodAt(service, time);
  if (period?.type !== 'CA/QC') return undefined;
  const qualifiers = qualifiersFor(claims, period);
  const type =
    time < EIDAS_START ? typeBeforeEidas(period, qualifiers) : typeOf(claims, qualifiers);
  const isOld = claims.issuedAt < EIDAS_START;
  if (type && !isOld && !isListedFor(type, period, qualifiers)) return undefined;

  const isQualified =
    hasQualifiedStatus(period, time) &&
    !qualifiers.has('NotQualified') &&
    (qualifiers.has('QCStatement') || claims.isQualified);
  return {
    service,
    type: (isQualified && type) || null,
    hasDevice: hasDevice(claims, qualifiers, time),
  };
}

function typeOf(claims: Claims, qualifiers: Set<string>): CertificateType | undefined {
  const types = Object.keys(TYPES) as CertificateType[];
  const [listed, another] = types.filter((type) => qualifiers.has(TYPES[type].qualifier));
  return another ? undefined : (listed ?? claims.type);
}

/** The directive knew qualified certificates only for signatures. */
function typeBeforeEidas({ uses }: Period, qualifiers: Set<string>): 'signature' | undefined {
  const { signature, ...others } = TYPES;
  const isForOther = Object.values(others).some(
    ({ use, qualifier }) =>
      qualifiers.has(qualifier) || (uses.includes(use) && !uses.includes(signature.use)),
  );
  return isForOther ? undefined : 'signature';
}

function isListedFor(type: CertificateType, { uses }: Period, qualifiers: Set<string>): boolean {
  // Under eIDAS, only a natural person signs.
  if (type === 'signature' && qualifiers.has('QCForLegalPerson')) return false;
  return uses.includes(TYPES[type].use);
}

/** Qualifiers that contradict each other, or that belong to the other law, prove no device. */
function hasDevice(claims: Claims, qualifiers: Set<string>, time: Date): boolean {
  const has = (...names: string[]): boolean => names.some((name) => qualifiers.has(name));
  const device = time < EIDAS_START ? 'SSCD' : 'QSCD';
  const isAsInCertificate = has(`QC${device}StatusAsInCert`);
  if (has(`QCNo${device}`)) return false;
  if (has(`QCWith${device}`, `QC${device}ManagedOnBehalf`)) return !isAsInCertificate;
  return claims.hasDevice && !has('QCWithSSCD', 'QCNoSSCD');
}
