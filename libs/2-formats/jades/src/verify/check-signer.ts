import { createHash, type X509Certificate } from 'node:crypto';
import {
  CheckFailed,
  checkValueBy,
  type Integrity,
  publicKeyOf,
  type Reason,
  reason,
  unreadable,
} from '#pki';
import { hashNamed, schemeOf } from '../algorithms.js';
import type { JadesSignature } from '../read/jades-signature.js';
import { fromBase64url, type JsonObject, listOf, objectOf, textOf } from '../read/json.js';
import type { SignedData } from './signed-data.js';

/** The header parameters that `crit` may demand. */
const UNDERSTOOD = new Set(
  'b64 iat sigT x5t#o sigX5ts srCms sigPl srAts adoTst sigPId sigD etsiU'.split(' '),
);

/** Whether the data and the value are intact, with a certificate in `pool`. It does not check trust. */
export function checkSigner(
  signature: JadesSignature,
  data: SignedData,
  pool: X509Certificate[],
): Integrity {
  const { signed, encodedHeader, value } = signature;
  const reasons = [...data.reasons];
  let certificate: X509Certificate | undefined;
  try {
    reasons.push(...checkCritical(signed));
    const found = certificateOf(signature, pool);
    certificate = found.certificate;
    const scheme = schemeOf(signed.alg, certificate && publicKeyOf(certificate));
    if (!certificate) return { reasons: [...reasons, reason('certificate-missing')] };
    if (found.isSubstituted) reasons.push(reason('certificate-substituted'));
    if (data.payload) {
      const input = Buffer.concat([Buffer.from(`${encodedHeader}.`), data.payload]);
      reasons.push(...checkValueBy(certificate, scheme, input, value));
    }
  } catch (error) {
    reasons.push(unreadable(error));
  }
  return { certificate, reasons };
}

/** The certificate that the protected header names, or else the first of `x5c`. */
export function certificateOf(
  { signed, certificates }: JadesSignature,
  pool: X509Certificate[],
): { certificate?: X509Certificate; isSubstituted: boolean } {
  const digests = certificateDigestsOf(signed);
  const isNamed = ({ raw }: X509Certificate): boolean =>
    digests.every(({ hash, digest }) => createHash(hash).update(raw).digest().equals(digest));
  const named = digests.length > 0 ? pool.find(isNamed) : undefined;
  return {
    certificate: named ?? pool.find(({ raw }) => certificates[0]?.equals(raw)),
    isSubstituted: digests.length > 0 && !named,
  };
}

/** RFC 7515, section 4.1.11. */
function checkCritical(signed: JsonObject): Reason[] {
  if (signed.crit === undefined) return [];
  const names = listOf(signed.crit).map(textOf);
  if (names.length === 0 || names.some((it) => it !== 'etsiU' && !Object.hasOwn(signed, it)))
    throw new CheckFailed('its crit is empty, or lists a parameter that is not there');
  return names.every((it) => UNDERSTOOD.has(it))
    ? []
    : [reason('format-unsupported', 'Its crit lists a header parameter that is not known.')];
}

/** Each digest that the protected header states of the signer's certificate. */
function certificateDigestsOf(signed: JsonObject): { hash: string; digest: Buffer }[] {
  const stated = [
    { digAlg: 'S256', digVal: signed['x5t#S256'] },
    { digAlg: 'S1', digVal: signed.x5t },
    objectOf(signed['x5t#o'] ?? {}),
    objectOf(listOf(signed.sigX5ts)[0] ?? {}),
  ];
  return stated
    .filter(({ digVal }) => digVal !== undefined)
    .map((it) => ({
      hash: hashNamed(textOf(it.digAlg)),
      digest: fromBase64url(textOf(it.digVal)),
    }));
}
