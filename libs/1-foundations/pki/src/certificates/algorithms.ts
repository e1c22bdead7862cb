import { createHash, type KeyObject, type X509Certificate } from 'node:crypto';
import { RSASSAPSSParams } from 'pkijs';
import { CheckFailed } from '../asn1/check-failed.js';
import { Tag } from '../asn1/der.js';
import type { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';
import { type SignatureScheme, verifyValue } from '../keys/verify-value.js';

const NIST_HASH = '2.16.840.1.101.3.4.2';
const NIST_SIGNATURE = '2.16.840.1.101.3.4.3';
const BSI_PLAIN_ECDSA = '0.4.0.127.0.7.1.1.4.1';
const SHA2 = ['sha224', 'sha256', 'sha384', 'sha512'];
const SHA3 = ['sha3-224', 'sha3-256', 'sha3-384', 'sha3-512'];

/** Pairs each hash with an identifier under `arc`, counting from `first`. */
function numbered(arc: string, first: number, hashes: string[]): [string, string][] {
  return hashes.map((hash, index) => [`${arc}.${first + index}`, hash]);
}

const HASHES = new Map([
  ['1.2.840.113549.2.5', 'md5'],
  [Oid.sha1, 'sha1'],
  ['1.3.36.3.2.1', 'ripemd160'],
  [Oid.sha256, 'sha256'],
  [Oid.sha384, 'sha384'],
  [Oid.sha512, 'sha512'],
  ...numbered(NIST_HASH, 4, ['sha224', 'sha512-224', 'sha512-256', ...SHA3]),
  // Ed448 goes with 512 bits of SHAKE256, under either identifier (RFC 8419).
  [`${NIST_HASH}.12`, 'shake256'],
  [`${NIST_HASH}.18`, 'shake256'],
]);
const SHAKE256_BYTES = 64;
export const WEAK_HASHES = new Map<string | undefined, string>([
  ['md5', 'MD5'],
  ['sha1', 'SHA-1'],
  ['ripemd160', 'RIPEMD-160'],
]);

/** The hash of each signature algorithm. The key tells RSA, ECDSA and DSA apart. */
const SIGNATURE_HASHES = new Map([
  ['1.2.840.113549.1.1.4', 'md5'],
  ['1.2.840.113549.1.1.5', 'sha1'],
  ['1.3.14.3.2.29', 'sha1'],
  ['1.3.36.3.3.1.2', 'ripemd160'],
  ['1.2.840.113549.1.1.14', 'sha224'],
  [Oid.sha256WithRsa, 'sha256'],
  [Oid.sha384WithRsa, 'sha384'],
  [Oid.sha512WithRsa, 'sha512'],
  ['1.2.840.113549.1.1.15', 'sha512-224'],
  ['1.2.840.113549.1.1.16', 'sha512-256'],
  ['1.2.840.10045.4.1', 'sha1'],
  ...numbered('1.2.840.10045.4.3', 1, SHA2),
  ['1.2.840.10040.4.3', 'sha1'],
  // DSA with SHA-2, then DSA, ECDSA and RSA with SHA-3.
  ...numbered(NIST_SIGNATURE, 1, [...SHA2, ...SHA3, ...SHA3, ...SHA3]),
]);
const PLAIN_ECDSA_HASHES = new Map([
  ...numbered(BSI_PLAIN_ECDSA, 1, ['sha1', ...SHA2, 'ripemd160']),
  ...numbered(BSI_PLAIN_ECDSA, 8, SHA3),
]);
const EDDSA = new Map<string, SignatureScheme>([
  ['1.3.101.112', { type: 'ed25519' }],
  ['1.3.101.113', { type: 'ed448' }],
]);
const KEY_ALGORITHMS = new Set<string>([Oid.rsaEncryption, Oid.ecPublicKey, '1.2.840.10040.4.1']);

export interface SignedBytes {
  data: Buffer;
  /** The AlgorithmIdentifier. */
  algorithm: Element;
  value: Buffer;
  /** A CMS names its hash separately, and may give only the key type as its signature algorithm. */
  digestAlgorithm?: string;
}

export class UnsupportedAlgorithm extends CheckFailed {}

const knownSha256 = new WeakMap<Buffer, Buffer>();

/** Spares `hashWith` a pass over `data`, which must not change any more. */
export function withKnownSha256(data: Buffer, sha256: Buffer): Buffer {
  knownSha256.set(data, sha256);
  return data;
}

export function hashWith(algorithm: string, data: Buffer): Buffer {
  const hash = hashNamed(algorithm);
  if (hash === 'sha256' && knownSha256.has(data)) return knownSha256.get(data)!;
  const options = hash === 'shake256' ? { outputLength: SHAKE256_BYTES } : undefined;
  return createHash(hash, options).update(data).digest();
}

/** Throws `UnsupportedAlgorithm` for a key that cannot be read, such as one of an unknown type. */
export function publicKeyOf(certificate: X509Certificate): KeyObject {
  try {
    return certificate.publicKey;
  } catch {
    throw new UnsupportedAlgorithm('it rests on a key that is of an unknown type, or unreadable');
  }
}

/** Throws `CheckFailed` for an algorithm that is unknown or weak. */
export function isSignedBy(signed: SignedBytes, key: KeyObject): boolean {
  const weak = weakHashIn(signed);
  if (weak) throw new CheckFailed(`it is signed with ${weak}, which is too weak`);
  return verifiesHoweverWeak(signed, key);
}

/** The name of the hash, if it is broken. */
export function weakHash(algorithm: string): string | undefined {
  return WEAK_HASHES.get(hashNamed(algorithm));
}

export function weakHashIn(signed: Omit<SignedBytes, 'data' | 'value'>): string | undefined {
  const { digestAlgorithm } = signed;
  const ofContent = digestAlgorithm === undefined ? undefined : weakHash(digestAlgorithm);
  return ofContent ?? WEAK_HASHES.get(schemeOf(signed).hash);
}

export function verifiesHoweverWeak(signed: SignedBytes, key: KeyObject): boolean {
  return verifyValue(schemeOf(signed, key), key, signed.data, signed.value);
}

function schemeOf(
  { algorithm, digestAlgorithm }: Omit<SignedBytes, 'data' | 'value'>,
  key?: KeyObject,
): SignatureScheme {
  const id = algorithm.at(0).oid;
  if (id === Oid.rsaPss) return pssScheme(algorithm.at(1));
  const eddsa = EDDSA.get(id);
  if (eddsa) return eddsa;
  const plain = PLAIN_ECDSA_HASHES.get(id);
  if (plain) return { type: 'ecdsa', hash: plain, encoding: 'plain' };
  const hash =
    digestAlgorithm && KEY_ALGORITHMS.has(id)
      ? hashNamed(digestAlgorithm)
      : lookUp(SIGNATURE_HASHES, id);
  if (hash === 'shake256') throw new UnsupportedAlgorithm('it uses SHAKE256 without Ed448');
  if (key?.asymmetricKeyType === 'ec') return { type: 'ecdsa', hash, encoding: 'der' };
  if (key?.asymmetricKeyType === 'dsa') return { type: 'dsa', hash, encoding: 'der' };
  return { type: 'rsa', hash };
}

function pssScheme(parameters: Element): SignatureScheme {
  const { hashAlgorithm, saltLength } = RSASSAPSSParams.fromBER(new Uint8Array(parameters.der));
  const hash = lookUp(HASHES, hashAlgorithm.algorithmId);
  const maskHash = parameters.find(Tag.context1)?.at(0).at(1).at(0).oid ?? Oid.sha1;
  if (maskHash !== hashAlgorithm.algorithmId) {
    throw new UnsupportedAlgorithm('it uses RSA-PSS with two different hashes');
  }
  return { type: 'rsa-pss', hash, saltLength };
}

/** Some signers name their signature algorithm where the hash belongs. */
function hashNamed(id: string): string {
  return SIGNATURE_HASHES.get(id) ?? lookUp(HASHES, id);
}

function lookUp(table: Map<string, string>, id: string): string {
  const hash = table.get(id);
  if (!hash) throw new UnsupportedAlgorithm(`it uses the unsupported algorithm ${id}`);
  return hash;
}
