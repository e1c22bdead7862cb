import { damaged, PdfRejected } from '../pdf-rejected.js';
import { nameOf, numberOf, PdfString, type PdfDict, type Resolve } from '../syntax/values.js';
import { CIPHERS, type Cipher } from './ciphers.js';

/** What the encryption dictionary says. ISO 32000-2, 7.6.2 and 7.6.4.2. */
export interface EncryptionSettings {
  revision: number;
  /** In bytes. */
  keyLength: number;
  permissionBits: number;
  encryptsMetadata: boolean;
  /** The first `length` bytes of a string entry. Some writers pad them. */
  bytes(key: string, length: number): Buffer;
  /** The cipher that /StrF, /StmF or /EFF chooses. */
  cipherFor(key: 'StrF' | 'StmF' | 'EFF'): Cipher;
  cipherNamed(cryptFilter: string | undefined): Cipher;
}

/** The revisions that go with each value of /V. */
const REVISIONS: Partial<Record<number, number[]>> = { 1: [2, 3], 2: [2, 3], 4: [4], 5: [5, 6] };

export function readSettings(dict: PdfDict, resolve: Resolve): EncryptionSettings {
  const number = (key: string): number | undefined => numberOf(resolve(dict.get(key)));
  const name = (key: string): string | undefined => nameOf(resolve(dict.get(key)));
  if (name('Filter') !== 'Standard') {
    throw unsupported(
      dict.has('Recipients') || name('SubFilter')?.startsWith('adbe.pkcs7')
        ? "for its recipients' certificates, not with a password"
        : 'by a rights-management system, not with a password',
    );
  }
  const version = number('V') ?? 1;
  const revision = number('R') ?? 0;
  if (!REVISIONS[version]?.includes(revision)) throw unsupported('by an unknown method');
  const permissionBits = number('P');
  if (permissionBits === undefined) throw damaged('its encryption dictionary has no /P');

  function cipherNamed(cryptFilter = 'Identity'): Cipher {
    if (cryptFilter === 'Identity') return CIPHERS.None;
    const filters = resolve(dict.get('CF'));
    const filter = filters instanceof Map ? resolve(filters.get(cryptFilter)) : null;
    if (!(filter instanceof Map)) throw damaged('it uses a crypt filter that it does not define');
    const method = nameOf(resolve(filter.get('CFM'))) ?? 'None';
    if (method === 'None') return CIPHERS.None;
    if (version === 4 && (method === 'V2' || method === 'AESV2')) return CIPHERS[method];
    if (version === 5 && method === 'AESV3') return CIPHERS[method];
    throw unsupported('with an unknown cipher');
  }

  return {
    revision,
    keyLength: keyLengthOf(version, number('Length')),
    // Some writers store this as a signed integer, and others as an unsigned one.
    permissionBits: permissionBits | 0,
    encryptsMetadata: version < 4 || resolve(dict.get('EncryptMetadata')) !== false,
    bytes(key, length) {
      const value = resolve(dict.get(key));
      if (!(value instanceof PdfString) || value.bytes.length < length) {
        throw damaged(`its encryption dictionary has a malformed /${key}`);
      }
      return value.bytes.subarray(0, length);
    },
    cipherFor: (key) =>
      version < 4 ? CIPHERS.V2 : cipherNamed(name(key === 'EFF' && !name(key) ? 'StmF' : key)),
    cipherNamed,
  };
}

function keyLengthOf(version: number, declared = 40): number {
  if (version !== 2) return version === 1 ? 5 : version === 4 ? 16 : 32;
  // It should be in bits, but some writers give bytes.
  const length = declared < 40 ? declared : declared / 8;
  if (Number.isInteger(length) && length >= 5 && length <= 16) return length;
  throw damaged('its encryption dictionary has a malformed /Length');
}

function unsupported(how: string): PdfRejected {
  return new PdfRejected(
    'unsupported-encryption',
    `The PDF is encrypted ${how}. Save a copy with a password, or without encryption.`,
  );
}
