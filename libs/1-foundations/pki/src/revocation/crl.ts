import type { X509Certificate } from 'node:crypto';
import { type GeneralName, IssuingDistributionPoint } from 'pkijs';
import { CheckFailed } from '../asn1/check-failed.js';
import type { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';
import { allowsUsage } from '../certificates/certificate-checks.js';
import { certificateFields } from '../certificates/certificate-fields.js';
import { validityOf } from '../certificates/describe-certificate.js';
import {
  type CertificateStatus,
  checkCriticalExtensions,
  type StatusTimes,
} from './certificate-status.js';
import { type CrlParts, crlParts, entryOf, indexCrl, parsePart } from './crl-index.js';
import { distributionPointsOf, fullNamesOf } from './revocation-sources.js';

/** What a DER CRL (RFC 5280) says of the certificate, if its issuer signed it and it covers it. */
export function readCrlStatus(
  crl: Buffer,
  certificate: X509Certificate,
  issuer: X509Certificate,
): CertificateStatus {
  const { name, extensions, ...parts } = crlParts(crl);
  const names = [certificateFields(certificate.raw).issuer, certificateFields(issuer.raw).subject];
  if (!names.some(({ received }) => name?.equals(received))) {
    throw new CheckFailed('it is from another issuer');
  }
  const index = indexCrl(crl, issuer);
  if (!allowsUsage(issuer, 'crls')) throw new CheckFailed('its issuer may not sign CRLs');
  if (extensions) checkScope(parsePart(extensions).at(0).children, certificate);

  const times = timesOf(parts);
  const entry = entryOf(crl, index, certificate.raw);
  const revokedAt = entry && parsePart(entry).at(1).date;
  if (!revokedAt && validityOf(certificate).notAfter < times.thisUpdate) {
    throw new CheckFailed('it is from after the certificate expired, and need not list it');
  }
  return { source: 'crl', ...times, revokedAt };
}

/** The times of a CRL that names the certificate's issuer. It does not check who signed it. */
export function statedCrlTimes(crl: Buffer, certificate: X509Certificate): StatusTimes | undefined {
  const parts = crlParts(crl);
  const { issuer } = certificateFields(certificate.raw);
  return parts.name?.equals(issuer.received) ? timesOf(parts) : undefined;
}

function timesOf({ thisUpdate, nextUpdate }: CrlParts): StatusTimes {
  return {
    thisUpdate: parsePart(thisUpdate).date,
    nextUpdate: nextUpdate && parsePart(nextUpdate).date,
  };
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

function nameKey(name: GeneralName): string {
  // The declared type allows a name without a type, but a parsed name always has one.
  const encodable = name.toSchema() as { toBER(): ArrayBuffer };
  return Buffer.from(encodable.toBER()).toString('hex');
}
