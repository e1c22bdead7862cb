import { PdfRejected } from './pdf-rejected.js';

const MIB = 2 ** 20;

export const LIMITS = {
  /** The limit of ISO 32000-1, annex C. */
  objectNumber: { max: 8_388_607, unit: 'objects' },
  objectsRead: { max: 200_000, unit: 'objects read' },
  nesting: { max: 100, unit: 'levels of nesting' },
  tokenLength: { max: 65_535, unit: 'bytes for one name or number' },
  filters: { max: 8, unit: 'filters on one stream' },
  sections: { max: 4096, unit: 'cross-reference sections' },
  /** Any small piece of work, such as a look-up in one section, or comparing two values. */
  steps: { max: 10_000_000, unit: 'steps through its structure' },
  decodedBytes: { max: 32 * MIB, unit: 'bytes of decompressed structure' },
  /** Objects can overlap, so the file's size is no bound on this. */
  scannedBytes: { max: 32 * MIB, unit: 'bytes of structure' },
  values: { max: 1_000_000, unit: 'values in its structure' },
  cipherCalls: { max: 200_000, unit: 'strings and streams decrypted' },
  keyRounds: { max: 1000, unit: 'rounds of key derivation' },
  writtenBytes: { max: 8 * MIB, unit: 'bytes appended' },
} as const;

type Limit = keyof typeof LIMITS;

export function tooComplex(limit: Limit): PdfRejected {
  const { max, unit } = LIMITS[limit];
  return new PdfRejected(
    'too-complex',
    `The PDF is too complex: it needs more than ${max.toLocaleString('en-US')} ${unit}.`,
  );
}

export function checkLimit(limit: Limit, amount: number): void {
  if (amount > LIMITS[limit].max) throw tooComplex(limit);
}
