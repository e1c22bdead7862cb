import type { Element } from '../asn1/element.js';
import { CredentialInvalid } from './credential-invalid.js';

export interface Hash {
  name: string;
  size: number;
  blockSize: number;
}

export interface Cipher {
  name: string;
  keySize: number;
  ivSize: number;
}

const MD5: Hash = { name: 'md5', size: 16, blockSize: 64 };
export const SHA1: Hash = { name: 'sha1', size: 20, blockSize: 64 };
const SHA224: Hash = { name: 'sha224', size: 28, blockSize: 64 };
const SHA256: Hash = { name: 'sha256', size: 32, blockSize: 64 };
const SHA384: Hash = { name: 'sha384', size: 48, blockSize: 128 };
const SHA512: Hash = { name: 'sha512', size: 64, blockSize: 128 };

const AES_128: Cipher = { name: 'aes-128-cbc', keySize: 16, ivSize: 16 };
const AES_192: Cipher = { name: 'aes-192-cbc', keySize: 24, ivSize: 16 };
const AES_256: Cipher = { name: 'aes-256-cbc', keySize: 32, ivSize: 16 };
const DES: Cipher = { name: 'des-cbc', keySize: 8, ivSize: 8 };
const TRIPLE_DES: Cipher = { name: 'des-ede3-cbc', keySize: 24, ivSize: 8 };

export const HASHES = new Map([
  ['1.3.14.3.2.26', SHA1],
  ['2.16.840.1.101.3.4.2.4', SHA224],
  ['2.16.840.1.101.3.4.2.1', SHA256],
  ['2.16.840.1.101.3.4.2.2', SHA384],
  ['2.16.840.1.101.3.4.2.3', SHA512],
]);

export const HMACS = new Map([
  ['1.2.840.113549.2.7', SHA1],
  ['1.2.840.113549.2.8', SHA224],
  ['1.2.840.113549.2.9', SHA256],
  ['1.2.840.113549.2.10', SHA384],
  ['1.2.840.113549.2.11', SHA512],
]);

export const CIPHERS = new Map([
  ['2.16.840.1.101.3.4.1.2', AES_128],
  ['2.16.840.1.101.3.4.1.22', AES_192],
  ['2.16.840.1.101.3.4.1.42', AES_256],
  ['1.3.14.3.2.7', DES],
  ['1.2.840.113549.3.7', TRIPLE_DES],
]);

/** The schemes before PBES2, each of which fixes its derivation and cipher. */
export const LEGACY_SCHEMES = new Map<string, { cipher: Cipher; pbkdf1?: Hash }>([
  ['1.2.840.113549.1.5.3', { cipher: DES, pbkdf1: MD5 }],
  ['1.2.840.113549.1.5.10', { cipher: DES, pbkdf1: SHA1 }],
  ['1.2.840.113549.1.12.1.3', { cipher: TRIPLE_DES }],
  ['1.2.840.113549.1.12.1.4', { cipher: { name: 'des-ede-cbc', keySize: 16, ivSize: 8 } }],
  ['1.2.840.113549.1.12.1.5', { cipher: { name: 'rc2-cbc', keySize: 16, ivSize: 8 } }],
  ['1.2.840.113549.1.12.1.6', { cipher: { name: 'rc2-cbc', keySize: 5, ivSize: 8 } }],
]);

export function lookUp<T>(table: ReadonlyMap<string, T>, algorithmIdentifier: Element): T {
  const { oid } = algorithmIdentifier.at(0);
  const found = table.get(oid);
  if (!found) throw unsupportedProtection(oid);
  return found;
}

export function unsupportedProtection(algorithm: string): CredentialInvalid {
  return new CredentialInvalid(
    'unreadable',
    `The credential is protected by an unsupported algorithm (${algorithm}). ` +
      'Export it again with a password and AES.',
  );
}
