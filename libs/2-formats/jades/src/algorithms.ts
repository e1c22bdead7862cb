import type { KeyObject } from 'node:crypto';
import { CheckFailed, type SignatureScheme, UnsupportedAlgorithm } from '#pki';

const FAMILY_AND_BITS = /^(RS|PS|ES|ESP|ESB)(256|384|512)$/;
/** The names of the European Commission's DSS, and those of IANA's registry of hash names. */
const DIGEST = /^(?:s|sha-?)(?:(1|224|256|384|512)|3-(224|256|384|512))$/i;

/** What the header `alg` names (RFC 7518, 8037, 8812 and 9864). */
export function schemeOf(alg: unknown, key?: KeyObject): SignatureScheme {
  if (typeof alg !== 'string') throw new CheckFailed('its protected header names no algorithm');
  if (alg.toLowerCase() === 'none')
    throw new CheckFailed('its algorithm is none: nobody signed it');
  if (alg === 'EdDSA') return { type: key?.asymmetricKeyType === 'ed448' ? 'ed448' : 'ed25519' };
  if (alg === 'Ed25519') return { type: 'ed25519' };
  if (alg === 'Ed448') return { type: 'ed448' };
  const [, family, bits] = FAMILY_AND_BITS.exec(alg === 'ES256K' ? 'ES256' : alg) ?? [];
  if (!family) throw new UnsupportedAlgorithm('its algorithm is not RSA, ECDSA or EdDSA');
  const hash = `sha${bits}`;
  if (family === 'RS') return { type: 'rsa', hash };
  if (family === 'PS') return { type: 'rsa-pss', hash, saltLength: Number(bits) / 8 };
  return { type: 'ecdsa', hash, encoding: 'plain' };
}

/** The name in node:crypto of what `digAlg` or `hashM` names. */
export function hashNamed(name: string): string {
  const [found, sha, sha3] = DIGEST.exec(name) ?? [];
  if (!found) throw new UnsupportedAlgorithm('it uses an unknown digest algorithm');
  return sha ? `sha${sha}` : `sha3-${sha3}`;
}

/** `SHA-256` is written as `S256`, which is what DSS reads. */
export function digestName(algorithm: string): string {
  return algorithm.replace('SHA-', 'S');
}
