import type { X509Certificate } from 'node:crypto';
import { type GeneralName, IssuingDistributionPoint } from 'pkijs';
import { membersOf } from '../asn1/ber.js';
import { CheckFailed } from '../asn1/check-failed.js';
import { der, Tag } from '../asn1/der.js';
import { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';
import { isSignedBy } from '../certificates/algorithms.js';
import { allowsUsage } from '../certificates/certificate-checks.js';
import { certificateFields } from '../certificates/certificate-fields.js';
import { validityOf } from '../certificates/describe-certificate.js';
import { type CertificateStatus, checkCriticalExtensions } from './certificate-status.js';
import { distributionPointsOf, fullNamesOf } from './revocation-sources.js';

/** The limit for all of a CRL except its list of entries. */
const MAX_PART_BYTES = 16_384;

/** What a DER CRL (RFC 5280) says of the certificate, if its issuer signed it and it covers it. */
export function readCrlStatus(
  crl: Buffer,
  certificate: X509Certificate,
  issuer: X509Certificate,
): CertificateStatus {
  const [data = Buffer.alloc(0), algorithm, value] = membersOf(crl);
  const [a, b, c, d, e, f, g] = membersOf(data);
  const [, name, issued, ...optional] =
    a?.[0] === Tag.integer ? [b, c, d, e, f, g] : [a, b, c, d, e];
  const tagged = (...tags: number[]): Buffer | undefined =>
    optional.find((member) => member && tags.includes(member.readUInt8()));

  const fields = certificateFields(certificate.raw);
  const { subject } = certificateFields(issuer.raw);
  if (![fields.issuer, subject].some(({ received }) => name?.equals(received))) {
    throw new CheckFailed('it is from another issuer');
  }
  const signed = { data, algorithm: parse(algorithm), value: parse(value).bits };
  if (!isSignedBy(signed, issuer.publicKey)) throw new CheckFailed('its signature does not verify');
  if (!allowsUsage(issuer, 'crls')) throw new CheckFailed('its issuer may not sign CRLs');
  const extensions = tagged(Tag.context0);
  if (extensions) checkScope(parse(extensions).at(0).children, certificate);

  const thisUpdate = parse(issued).date;
  const nextUpdate = tagged(Tag.utcTime, Tag.generalizedTime);
  const entries = tagged(Tag.sequence);
  const revokedAt = entries && revocationTime(entries, fields.serialNumber);
  if (!revokedAt && validityOf(certificate).notAfter < thisUpdate) {
    throw new CheckFailed('it is from after the certificate expired, and need not list it');
  }
  return { thisUpdate, nextUpdate: nextUpdate && parse(nextUpdate).date, revokedAt };
}

/** Absence from a CRL proves something only if the CRL would have had to list the certificate. */
function checkScope(extensions: Element[], certificate: X509Certificate): void {
  const find = (id: string): Buffer | undefined =>
    extensions.find((extension) => extension.at(0).oid === id)?.at(-1).bytes;
  if (find(Oid.deltaCrlIndicator)) throw new CheckFailed('it is a delta CRL');
  checkCriticalExtensions(extensions, [Oid.issuingDistributionPoint]);
  const encoded = find(Oid.issuingDistributionPoint);
  if (!encoded) return;
  const scope = IssuingDistributionPoint.fromBER(new Uint8Array(encoded));
  if (scope.indirectCRL) throw new CheckFailed('it is an indirect CRL');
  const own = distributionPointsOf(certificate.raw).map(nameKey);
  const point = scope.distributionPoint;
  if (
    scope.onlySomeReasons !== undefined ||
    scope.onlyContainsAttributeCerts ||
    (certificate.ca ? scope.onlyContainsUserCerts : scope.onlyContainsCACerts) ||
    (point && !fullNamesOf(point).some((name) => own.includes(nameKey(name))))
  ) {
    throw new CheckFailed('its scope does not cover the certificate');
  }
}

function revocationTime(entries: Buffer, serialNumber: Element): Date | undefined {
  const serial = der(Tag.integer, serialNumber.bytes);
  if (!entries.includes(serial)) return undefined;
  for (const entry of membersOf(entries)) {
    const [listed, time] = membersOf(entry);
    if (!time) throw new CheckFailed('one of its entries is malformed');
    if (listed?.equals(serial)) return parse(time).date;
  }
  return undefined;
}

function nameKey(name: GeneralName): string {
  // The declared type allows a name without a type, but a parsed name always has one.
  const encodable = name.toSchema() as { toBER(): ArrayBuffer };
  return Buffer.from(encodable.toBER()).toString('hex');
}

function parse(part: Buffer | undefined): Element {
  if (!part || part.length > MAX_PART_BYTES) throw new CheckFailed('it is malformed');
  return Element.parse(part);
}
