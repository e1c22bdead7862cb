import { constants, createHash, type KeyObject, verify } from 'node:crypto';
import { RSASSAPSSParams } from 'pkijs';
import { CheckFailed } from '../asn1/check-failed.js';
import { Tag } from '../asn1/der.js';
import type { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';

const HASHES = new Map([
  ['1.2.840.113549.2.5', 'md5'],
  [Oid.sha1, 'sha1'],
  ['2.16.840.1.101.3.4.2.4', 'sha224'],
  [Oid.sha256, 'sha256'],
  [Oid.sha384, 'sha384'],
  [Oid.sha512, 'sha512'],
  ['2.16.840.1.101.3.4.2.5', 'sha512-224'],
  ['2.16.840.1.101.3.4.2.6', 'sha512-256'],
]);
const WEAK_HASHES = new Map([
  ['md5', 'MD5'],
  ['sha1', 'SHA-1'],
]);

/** The hash of each signature algorithm. The key tells RSA from ECDSA. */
const SIGNATURE_HASHES = new Map([
  ['1.2.840.113549.1.1.4', 'md5'],
  ['1.2.840.113549.1.1.5', 'sha1'],
  ['1.2.840.113549.1.1.14', 'sha224'],
  [Oid.sha256WithRsa, 'sha256'],
  [Oid.sha384WithRsa, 'sha384'],
  [Oid.sha512WithRsa, 'sha512'],
  ['1.2.840.113549.1.1.15', 'sha512-224'],
  ['1.2.840.113549.1.1.16', 'sha512-256'],
  ['1.2.840.10045.4.1', 'sha1'],
  ['1.2.840.10045.4.3.1', 'sha224'],
  [Oid.ecdsaWithSha256, 'sha256'],
  [Oid.ecdsaWithSha384, 'sha384'],
  [Oid.ecdsaWithSha512, 'sha512'],
]);

export interface SignedBytes {
  data: Buffer;
  /** The AlgorithmIdentifier. */
  algorithm: Element;
  value: Buffer;
  /** A CMS names its hash separately, and may give only the key type as its signature algorithm. */
  digestAlgorithm?: string;
}

export class UnsupportedAlgorithm extends CheckFailed {}

export function hashWith(algorithm: string, data: Buffer): Buffer {
  return createHash(hashNamed(algorithm)).update(data).digest();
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
  const { hash, ...padding } = schemeOf(signed);
  try {
    return verify(hash, signed.data, { key, ...padding }, signed.value);
  } catch {
    // The key's type does not match the algorithm.
    return false;
  }
}

function schemeOf({ algorithm, digestAlgorithm }: Omit<SignedBytes, 'data' | 'value'>): {
  hash: string;
  padding?: number;
  saltLength?: number;
} {
  const id = algorithm.at(0).oid;
  if (id === Oid.rsaPss) {
    const { hashAlgorithm, saltLength } = RSASSAPSSParams.fromBER(
      new Uint8Array(algorithm.at(1).der),
    );
    const hash = lookUp(HASHES, hashAlgorithm.algorithmId);
    const maskHash = algorithm.at(1).find(Tag.context1)?.at(0).at(1).at(0).oid ?? Oid.sha1;
    if (maskHash !== hashAlgorithm.algorithmId) {
      throw new UnsupportedAlgorithm('it uses RSA-PSS with two different hashes');
    }
    return { hash, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength };
  }
  return digestAlgorithm && (id === Oid.rsaEncryption || id === Oid.ecPublicKey)
    ? { hash: hashNamed(digestAlgorithm) }
    : { hash: lookUp(SIGNATURE_HASHES, id) };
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
