import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto';
import type { PdfRef } from '../syntax/values.js';
import { rc4 } from './rc4.js';

const BLOCK = 16;

export type Direction = 'encrypt' | 'decrypt';

/** Works on one string or stream of the object `owner`. */
export type Cipher = (direction: Direction, fileKey: Buffer, owner: PdfRef, data: Buffer) => Buffer;

/** By their names in a crypt filter's /CFM. ISO 32000-2, 7.6.3. */
export const CIPHERS = {
  None: (_direction, _fileKey, _owner, data) => data,
  V2: (_direction, fileKey, owner, data) => rc4(objectKey(fileKey, owner, ''), data),
  AESV2: (direction, fileKey, owner, data) =>
    AES[direction](objectKey(fileKey, owner, 'sAlT'), data),
  AESV3: (direction, fileKey, _owner, data) => AES[direction](fileKey, data),
} satisfies Record<string, Cipher>;

const AES = {
  encrypt(key: Buffer, data: Buffer): Buffer {
    const vector = randomBytes(BLOCK);
    const cipher = createCipheriv(`aes-${key.length * 8}-cbc`, key, vector);
    return Buffer.concat([vector, cipher.update(data), cipher.final()]);
  },

  /**
   * As lenient as other readers: some writers leave empty strings unencrypted, or get the padding
   * wrong.
   */
  decrypt(key: Buffer, data: Buffer): Buffer {
    const blocks = data.subarray(BLOCK, data.length - (data.length % BLOCK));
    if (blocks.length === 0) return blocks;
    const padded = decryptBlocks(key, blocks, data.subarray(0, BLOCK));
    const padding = padded.readUInt8(padded.length - 1);
    return padding > BLOCK ? padded : padded.subarray(0, padded.length - padding);
  },
};

/** AES in CBC mode, with no padding. */
export function decryptBlocks(
  key: Buffer,
  blocks: Buffer,
  vector: Buffer = Buffer.alloc(BLOCK),
): Buffer {
  const cipher = createDecipheriv(`aes-${key.length * 8}-cbc`, key, vector);
  return cipher.setAutoPadding(false).update(blocks);
}

function objectKey(fileKey: Buffer, { number, generation }: PdfRef, salt: string): Buffer {
  const owner = Buffer.from([number, number >> 8, number >> 16, generation, generation >> 8]);
  const digest = hash('md5', Buffer.concat([fileKey, owner, Buffer.from(salt)]), 'buffer');
  return digest.subarray(0, fileKey.length + owner.length);
}
