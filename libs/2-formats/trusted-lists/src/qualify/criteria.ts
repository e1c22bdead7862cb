import type { Criterion, Period } from '../service.js';
import type { Claims } from './certificate-claims.js';

/** The qualifiers that a service gives this certificate, by ETSI TS 119 612, 5.5.9.2. */
export function qualifiersFor(claims: Claims, { rules }: Period): Set<string> {
  const met = rules.filter(({ criteria }) => meets(claims, criteria));
  return new Set(met.flatMap(({ qualifiers }) => qualifiers));
}

function meets(claims: Claims, criterion: Criterion): boolean {
  if ('assert' in criterion) {
    const count = criterion.of.filter((it) => meets(claims, it)).length;
    const { length } = criterion.of;
    return { all: count === length, atLeastOne: count > 0, none: count === 0 }[criterion.assert];
  }
  if ('keyUsage' in criterion) {
    const bits = Object.entries(criterion.keyUsage);
    return bits.every(([name, isSet]) => claims.keyUsages.includes(name) === isSet);
  }
  if ('policies' in criterion) return hasAll(claims.policies, criterion.policies);
  if ('purposes' in criterion) return hasAll(claims.purposes, criterion.purposes);
  return hasAll(claims.subjectAttributes, criterion.subjectAttributes);
}

function hasAll(held: string[], wanted: string[]): boolean {
  return wanted.every((oid) => held.includes(oid));
}
