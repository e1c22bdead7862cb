import { LRUCache } from 'lru-cache';
import * as pkijs from 'pkijs';
import { CheckFailed } from '../asn1/check-failed.js';
import type { Path } from './build-paths.js';

const EMAIL_ADDRESS = '1.2.840.113549.1.9.1';
const RFC_822_NAME = 1;
const UNDERSTOOD = new Set([
  pkijs.id_AuthorityKeyIdentifier,
  pkijs.id_BasicConstraints,
  pkijs.id_CertificatePolicies,
  pkijs.id_CRLDistributionPoints,
  pkijs.id_ExtKeyUsage,
  pkijs.id_InhibitAnyPolicy,
  pkijs.id_KeyUsage,
  pkijs.id_NameConstraints,
  pkijs.id_PolicyConstraints,
  pkijs.id_PolicyMappings,
  pkijs.id_QCStatements,
  pkijs.id_SubjectAltName,
  pkijs.id_SubjectKeyIdentifier,
]);

/**
 * The paths that have passed, each with the time in which all its certificates are valid. Nothing
 * else depends on the time, and nothing on who trusts the path.
 */
const passed = new LRUCache<string, { from: number; until: number }>({ max: 2000 });

/**
 * Throws unless the path obeys RFC 5280. PKI.js judges basic constraints, the authorities' key
 * usage, policies and name constraints. It does not enforce path lengths or refuse unknown critical
 * extensions, so that is done here.
 */
export async function checkConstraints(path: Path, at: Date): Promise<void> {
  const key = path.map(({ fingerprint256 }) => fingerprint256).join();
  const known = passed.get(key);
  if (known && known.from <= at.getTime() && at.getTime() <= known.until) return;
  const certificates = path.map(({ raw }) => pkijs.Certificate.fromBER(new Uint8Array(raw)));
  await checkParsed(certificates, at);
  passed.set(key, {
    from: Math.max(...certificates.map(({ notBefore }) => notBefore.value.getTime())),
    until: Math.min(...certificates.map(({ notAfter }) => notAfter.value.getTime())),
  });
}

async function checkParsed(certificates: pkijs.Certificate[], at: Date): Promise<void> {
  certificates.forEach(checkCriticalExtensions);
  if (certificates.length === 1) return;
  checkPathLengths(certificates);

  // PKI.js ignores the anchor's name constraints, and lets a lower authority widen a higher one's.
  // So they are taken out, and each authority's are applied in a run of their own.
  const constraints = certificates.map((it) => valueOf(it, pkijs.NameConstraints));
  certificates.forEach(adapt);
  certificates.forEach(dropIdleMappings);
  await runEngine(certificates, at);
  for (const [index, own] of constraints.entries()) {
    if (own && index > 0) await runEngine(certificates.slice(0, index + 1), at, own);
  }
}

async function runEngine(
  path: pkijs.Certificate[],
  checkDate: Date,
  names?: pkijs.NameConstraints,
): Promise<void> {
  const engine = new pkijs.CertificateChainValidationEngine({
    trustedCerts: path.slice(-1),
    certs: path.slice(0, -1).reverse(),
    checkDate,
    // PKI.js's own path search is unbounded, and WebCrypto lacks curves that real authorities use.
    findIssuer: (certificate) => {
      const next = path.indexOf(certificate) + 1;
      return Promise.resolve(path.slice(next, next + 1));
    },
  });
  const { result, resultMessage } = await engine.verify({
    initialPermittedSubtreesSet: names?.permittedSubtrees,
    initialExcludedSubtreesSet: names?.excludedSubtrees,
  });
  if (!result) throw new CheckFailed(resultMessage);
}

function adapt(certificate: pkijs.Certificate, index: number, path: pkijs.Certificate[]): void {
  const extensions = certificate.extensions?.filter((it) => it.extnID !== pkijs.id_NameConstraints);
  // PKI.js misses an address in the subject, to which constraints on addresses also apply.
  const altNames = certificate.subject.typesAndValues
    .filter(({ type }) => type === EMAIL_ADDRESS)
    .map(({ value }) => new pkijs.GeneralName({ type: RFC_822_NAME, value: value.getValue() }));
  const added = [extension(pkijs.id_SubjectAltName, new pkijs.AltName({ altNames }))];
  // A root of version 1 has no way to say that it is an authority.
  if (index === path.length - 1 && certificate.version === 0 && isSelfIssued(certificate)) {
    added.push(extension(pkijs.id_BasicConstraints, new pkijs.BasicConstraints({ cA: true })));
  }
  certificate.extensions = [...(extensions ?? []), ...added];
}

/**
 * PKI.js loses a policy that is mapped to itself, as Slovak qualified authorities do. If the next
 * certificate has that same policy, the mappings make no difference and can be removed.
 */
function dropIdleMappings(
  issuer: pkijs.Certificate,
  index: number,
  path: pkijs.Certificate[],
): void {
  const [own, next] = [valueOf(issuer, pkijs.PolicyMappings), path[index - 1]];
  if (!own || !next) return;
  const held = valueOf(next, pkijs.CertificatePolicies)?.certificatePolicies ?? [];
  const kept = own.mappings
    .filter((it) => it.issuerDomainPolicy === it.subjectDomainPolicy)
    .map((it) => it.issuerDomainPolicy)
    .filter((policy) => held.some(({ policyIdentifier }) => policyIdentifier === policy));
  own.mappings = own.mappings.filter((it) => !kept.includes(it.issuerDomainPolicy));
}

function checkCriticalExtensions({ extensions = [] }: pkijs.Certificate): void {
  const unknown = extensions.find(({ critical, extnID }) => critical && !UNDERSTOOD.has(extnID));
  if (unknown) throw new CheckFailed(`The critical extension ${unknown.extnID} is unknown`);
}

function checkPathLengths([, ...authorities]: pkijs.Certificate[]): void {
  let below = 0;
  for (const authority of authorities) {
    const limit = valueOf(authority, pkijs.BasicConstraints)?.pathLenConstraint;
    if (typeof limit === 'number' && below > limit) {
      throw new CheckFailed('It is longer than one of its authorities permits');
    }
    if (!isSelfIssued(authority)) below++;
  }
}

function isSelfIssued({ subject, issuer }: pkijs.Certificate): boolean {
  return subject.isEqual(issuer);
}

function extension(extnID: string, parsedValue: object): pkijs.Extension {
  return new pkijs.Extension({ extnID, parsedValue });
}

function valueOf<T extends object>(from: pkijs.Certificate, type: new () => T): T | undefined {
  const values = from.extensions?.map(({ parsedValue }): unknown => parsedValue);
  const value = values?.find((it): it is T => it instanceof type);
  if (value && 'parsingError' in value) throw new CheckFailed('A constraint cannot be read');
  return value;
}
