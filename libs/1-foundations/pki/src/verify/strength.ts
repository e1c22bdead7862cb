import type { X509Certificate } from 'node:crypto';
import { Element } from '../asn1/element.js';
import { UnsupportedAlgorithm, weakHashIn } from '../certificates/algorithms.js';
import { named } from '../certificates/describe-certificate.js';
import { type Reason, reason } from './reasons.js';

const MIN_RSA_BITS = 2048;
const STRONG_CURVES = /^(prime256v1|secp(256k1|384r1|521r1)|brainpoolP(256|320|384|512)r1)$/;

/** Throws `UnsupportedAlgorithm` for a key that is neither RSA nor ECDSA. */
export function keyWeakness(certificate: X509Certificate): Reason[] {
  const weak = (key: string): Reason[] => [
    reason('algorithm-weak', `${named(certificate)} has ${key}.`),
  ];
  const { asymmetricKeyType: type, asymmetricKeyDetails: details } = certificate.publicKey;
  const { modulusLength = 0, namedCurve = 'of its own' } = details ?? {};
  if (type === 'ec') {
    return STRONG_CURVES.test(namedCurve) ? [] : weak(`a key on the curve ${namedCurve}`);
  }
  if (type === 'rsa' || type === 'rsa-pss') {
    return modulusLength >= MIN_RSA_BITS ? [] : weak(`an RSA key of ${modulusLength} bits`);
  }
  throw new UnsupportedAlgorithm(`it rests on a key of the type ${type ?? 'unknown'}`);
}

/** Checks the strength of the issuer's signature on the certificate. */
export function issuanceWeakness(certificate: X509Certificate): Reason[] {
  const hash = weakHashIn({ algorithm: Element.parse(certificate.raw).at(1) });
  return hash ? [reason('algorithm-weak', `${named(certificate)} is signed with ${hash}.`)] : [];
}
