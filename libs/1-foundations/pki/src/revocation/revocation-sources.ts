import { AsnConvert } from '@peculiar/asn1-schema';
import {
  AuthorityInfoAccessSyntax,
  CRLDistributionPoints,
  type GeneralName,
  id_ad_caIssuers,
  id_ad_ocsp,
  id_ce_cRLDistributionPoints,
  id_pe_authorityInfoAccess,
} from '@peculiar/asn1-x509';
import { oid } from '../asn1/der.js';
import { certificateFields } from '../certificates/certificate-fields.js';

const MAX_URLS_OF_A_KIND = 3;
/** OCSP's no-check, RFC 9608's noRevAvail, and ETSI's mark of a short-term certificate. */
const NO_CHECK_EXTENSIONS = ['1.3.6.1.5.5.7.48.1.5', '2.5.29.56', '0.4.0.194121.2.1'];

/** The HTTP and HTTPS URLs that a certificate names. They are customer input. */
export interface RevocationSources {
  ocsp: string[];
  crl: string[];
  caIssuers: string[];
}

/** An extension that cannot be read names nothing. */
export function revocationSourcesOf(certificate: Buffer): RevocationSources {
  const access = readList(certificate, id_pe_authorityInfoAccess, AuthorityInfoAccessSyntax);
  const locations = (method: string): GeneralName[] =>
    access.filter((it) => it.accessMethod === method).map((it) => it.accessLocation);
  return {
    ocsp: urlsOf(locations(id_ad_ocsp)),
    crl: urlsOf(distributionPointsOf(certificate)),
    caIssuers: urlsOf(locations(id_ad_caIssuers)),
  };
}

/** The names of the CRLs in which the certificate's own issuer lists it, for whatever reason. */
export function distributionPointsOf(certificate: Buffer): GeneralName[] {
  return readList(certificate, id_ce_cRLDistributionPoints, CRLDistributionPoints)
    .filter(({ reasons, cRLIssuer }) => !reasons && !cRLIssuer)
    .flatMap(({ distributionPoint }) => distributionPoint?.fullName ?? []);
}

/** Also true of a source that `revocationSourcesOf` leaves out, such as an LDAP directory. */
export function namesRevocationSource(certificate: Buffer): boolean {
  const { extension } = certificateFields(certificate);
  const access = extension(id_pe_authorityInfoAccess)?.der;
  return !!extension(id_ce_cRLDistributionPoints) || !!access?.includes(oid(id_ad_ocsp));
}

/** Whether the issuer has declared that nobody need ask about the certificate. */
export function needsNoCheck(certificate: Buffer): boolean {
  return NO_CHECK_EXTENSIONS.some(certificateFields(certificate).hasExtension);
}

function readList<T>(certificate: Buffer, id: string, schema: new () => T[]): T[] {
  try {
    const value = certificateFields(certificate).extension(id);
    return value ? [...AsnConvert.parse(value.received, schema)] : [];
  } catch {
    return [];
  }
}

function urlsOf(names: GeneralName[]): string[] {
  const urls = names
    .map((name) => name.uniformResourceIdentifier ?? '')
    .filter((url) => /^https?:\/\//i.test(url) && URL.canParse(url))
    .map((url) => new URL(url).href);
  return [...new Set(urls)].slice(0, MAX_URLS_OF_A_KIND);
}
