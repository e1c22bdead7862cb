import { constants, createHash, type KeyObject, verify } from 'node:crypto';
import { RsaSaPssParams } from '@peculiar/asn1-rsa';
import { AsnConvert } from '@peculiar/asn1-schema';
import { CheckFailed } from '../asn1/check-failed.js';
import type { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';

const HASHES = new Map([
  [Oid.sha1, 'sha1'],
  ['2.16.840.1.101.3.4.2.4', 'sha224'],
  [Oid.sha256, 'sha256'],
  ['2.16.840.1.101.3.4.2.2', 'sha384'],
  ['2.16.840.1.101.3.4.2.3', 'sha512'],
]);

/** The hash of each signature algorithm. The key tells RSA from ECDSA. */
const SIGNATURE_HASHES = new Map([
  ['1.2.840.113549.1.1.5', 'sha1'],
  ['1.2.840.113549.1.1.14', 'sha224'],
  [Oid.sha256WithRsa, 'sha256'],
  ['1.2.840.113549.1.1.12', 'sha384'],
  ['1.2.840.113549.1.1.13', 'sha512'],
  ['1.2.840.10045.4.1', 'sha1'],
  ['1.2.840.10045.4.3.1', 'sha224'],
  [Oid.ecdsaWithSha256, 'sha256'],
  ['1.2.840.10045.4.3.3', 'sha384'],
  ['1.2.840.10045.4.3.4', 'sha512'],
]);

export interface SignedBytes {
  data: Buffer;
  /** The AlgorithmIdentifier. */
  algorithm: Element;
  value: Buffer;
  /** A CMS names its hash apart, and may give the type of the key as its algorithm. */
  digestAlgorithm?: string;
}

export function hashWith(algorithm: string, data: Buffer): Buffer {
  return createHash(lookUp(HASHES, algorithm)).update(data).digest();
}

/** Throws `CheckFailed` for an algorithm that is unknown or weak. */
export function isSignedBy(signed: SignedBytes, key: KeyObject): boolean {
  const { hash, ...padding } = schemeOf(signed);
  if (hash === 'sha1' || signed.digestAlgorithm === Oid.sha1) {
    throw new CheckFailed('it is signed with SHA-1, which is too weak');
  }
  try {
    return verify(hash, signed.data, { key, ...padding }, signed.value);
  } catch {
    // The key is of another kind than the algorithm.
    return false;
  }
}

function schemeOf({ algorithm, digestAlgorithm }: SignedBytes): {
  hash: string;
  padding?: number;
  saltLength?: number;
} {
  const id = algorithm.at(0).oid;
  if (id === Oid.rsaPss) {
    const { hashAlgorithm, saltLength } = AsnConvert.parse(algorithm.at(1).der, RsaSaPssParams);
    const hash = lookUp(HASHES, hashAlgorithm.algorithm);
    return { hash, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength };
  }
  return digestAlgorithm && (id === Oid.rsaEncryption || id === Oid.ecPublicKey)
    ? { hash: lookUp(HASHES, digestAlgorithm) }
    : { hash: lookUp(SIGNATURE_HASHES, id) };
}

function lookUp(table: Map<string, string>, id: string): string {
  const hash = table.get(id);
  if (!hash) throw new CheckFailed(`it uses the unsupported algorithm ${id}`);
  return hash;
}
