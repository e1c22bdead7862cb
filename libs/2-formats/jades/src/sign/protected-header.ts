import { createHash } from 'node:crypto';
import {
  commitmentUri,
  type DigestAlgorithm,
  OptionRefused,
  parseCertificate,
  policyUri,
  type SignaturePolicy,
  type SignedClaims,
  type Signing,
  type SigningAlgorithm,
} from '#pki';
import { digestName } from '../algorithms.js';
import { isCompact } from '../check-options.js';
import type { JsonObject } from '../read/json.js';
import { MECHANISMS } from '../verify/signed-data.js';

/** JWS ties each curve to one digest (RFC 7518, section 3.4). */
const ALGORITHM_OF_CURVE = new Map<string, SigningAlgorithm>([
  ['prime256v1', 'ecdsa/SHA-256'],
  ['secp384r1', 'ecdsa/SHA-384'],
  ['secp521r1', 'ecdsa/SHA-512'],
]);
const FAMILIES = { pkcs1: 'RS', pss: 'PS', ecdsa: 'ES' };

export function usableAlgorithms(
  offered: SigningAlgorithm[],
  certificate: Buffer,
): SigningAlgorithm[] {
  const curve = parseCertificate(certificate).publicKey.asymmetricKeyDetails?.namedCurve;
  if (!curve) return offered;
  const usable = offered.filter((it) => it === ALGORITHM_OF_CURVE.get(curve));
  if (usable.length > 0) return usable;
  const cause = `JWS has no algorithm that this credential's ${curve} key offers`;
  throw new OptionRefused('format', `cannot be jades: ${cause}`);
}

/** The signed parameters of ETSI TS 119 182-1, clauses 5.1 and 5.2, apart from those on the data. */
export function headerOf(signing: Signing<SignedClaims>): JsonObject {
  const { chain, digestAlgorithms, signatureScheme = 'ecdsa', signingTime, packaging } = signing;
  const { policy, commitment, signerRole } = signing.options;
  const role = { mediaType: 'text/plain', encoding: 'binary', qVals: [signerRole] };
  return {
    alg: digestAlgorithms[0].replace('SHA-', FAMILIES[signatureScheme]),
    typ: isCompact(packaging) ? 'jose' : 'jose+json',
    'x5t#S256': createHash('sha256').update(chain[0]!).digest('base64url'),
    x5c: chain.map((it) => it.toString('base64')),
    iat: Math.floor(signingTime.getTime() / 1000),
    sigPId: policy && policyOf(policy),
    srCms: commitment && [{ commId: { id: commitmentUri(commitment) } }],
    srAts: signerRole ? { claimed: [role] } : undefined,
  };
}

/** Names a file by its digest. With `b64: false`, that is the digest of its own bytes. */
export function detachedData(name: string, algorithm: DigestAlgorithm, digest: Buffer): JsonObject {
  return {
    b64: false,
    sigD: {
      mId: MECHANISMS.byUriHash,
      pars: [encodeURIComponent(Buffer.from(name).toString())],
      hashM: digestName(algorithm),
      hashV: [digest.toString('base64url')],
      ctys: [contentTypeOf(name)],
    },
    crit: ['b64', 'sigD'],
  };
}

/** Without `application/`, as RFC 7515 advises. */
export function contentTypeOf(name = ''): string {
  return /\.(json|xml|pdf)$/i.exec(name)?.[1]!.toLowerCase() ?? 'octet-stream';
}

function policyOf({ id, hash, hashAlgorithm, url }: SignaturePolicy): JsonObject {
  return {
    id: { id: policyUri(id) },
    digAlg: digestName(hashAlgorithm),
    digVal: Buffer.from(hash, 'base64').toString('base64url'),
    sigPQuals: url ? [{ spURI: url }] : undefined,
  };
}
