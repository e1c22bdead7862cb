// Encoding 2. Content is cut into chunks, and each is stored as its AES-256-GCM ciphertext and tag.
// A blob has a key of its own, and a chunk's nonce is its number, so chunks cannot be swapped. The
// content's size is encrypted with the key, so none can be dropped.
import { createCipheriv, createDecipheriv } from 'node:crypto';
import { freeBytes, KIB, randomPart } from '#data';

export const ENCODING = 2;
export const CIPHER = 'aes-256-gcm';
export const KEY_BYTES = 32;
const TAG_BYTES = 16;
const SIZE_BYTES = 6;

export const CHUNK_BYTES = 64 * KIB;
const STORED_CHUNK_BYTES = CHUNK_BYTES + TAG_BYTES;

/** Content is written, and at most read, one segment at a time. */
const CHUNKS_PER_SEGMENT = 16;
export const SEGMENT_BYTES = CHUNKS_PER_SEGMENT * CHUNK_BYTES;
export const STORED_SEGMENT_BYTES = CHUNKS_PER_SEGMENT * STORED_CHUNK_BYTES;

/** Empty content is one empty chunk. */
export function storedSizeOf(size: number): number {
  return size + TAG_BYTES * Math.max(1, Math.ceil(size / CHUNK_BYTES));
}

/** Where the chunk that starts at this offset of the content is stored. */
export function storedOffsetOf(offset: number): number {
  return (offset / CHUNK_BYTES) * STORED_CHUNK_BYTES;
}

export function segmentsOf(size: number): number {
  return Math.max(1, Math.ceil(size / SEGMENT_BYTES));
}

export function newKey(): Buffer {
  return randomPart(KEY_BYTES);
}

export function joinKeyAndSize(key: Buffer, size: number): Buffer {
  const joined = Buffer.concat([key], KEY_BYTES + SIZE_BYTES);
  joined.writeUIntBE(size, KEY_BYTES, SIZE_BYTES);
  return joined;
}

export function splitKeyAndSize(joined: Buffer): { key: Buffer; size: number } {
  return { key: joined.subarray(0, KEY_BYTES), size: joined.readUIntBE(KEY_BYTES, SIZE_BYTES) };
}

/** @param offset Where `content` starts in the whole, which is at a chunk's start. */
export function encryptChunks(key: Buffer, content: Buffer, offset: number, into: Buffer): void {
  let [read, written] = [0, 0];
  do {
    const cipher = createCipheriv(CIPHER, key, nonceAt(offset + read));
    const ciphertext = cipher.update(content.subarray(read, (read += CHUNK_BYTES)));
    cipher.final();
    written += ciphertext.copy(into, written);
    written += cipher.getAuthTag().copy(into, written);
    freeBytes(ciphertext);
  } while (read < content.length);
}

/** Throws if any of the chunks is not as it was written. */
export function decryptChunks(key: Buffer, stored: Buffer, offset: number): Buffer {
  if (stored.length <= STORED_CHUNK_BYTES) return decryptChunk(key, stored, offset);
  const count = Math.ceil(stored.length / STORED_CHUNK_BYTES);
  const content = Buffer.allocUnsafe(stored.length - count * TAG_BYTES);
  let written = 0;
  // Each is freed before the next, whose memory is then still in the processor's cache.
  for (const chunk of decryptEachChunk(key, stored, offset)) {
    written += chunk.copy(content, written);
    freeBytes(chunk);
  }
  return content;
}

/** The same, with a buffer for each chunk. */
export function* decryptEachChunk(key: Buffer, stored: Buffer, offset: number): Generator<Buffer> {
  for (let at = 0; at < stored.length; at += STORED_CHUNK_BYTES, offset += CHUNK_BYTES) {
    yield decryptChunk(key, stored.subarray(at, at + STORED_CHUNK_BYTES), offset);
  }
}

function decryptChunk(key: Buffer, chunk: Buffer, offset: number): Buffer {
  const decipher = createDecipheriv(CIPHER, key, nonceAt(offset), { authTagLength: TAG_BYTES });
  const plaintext = decipher
    .setAuthTag(chunk.subarray(-TAG_BYTES))
    .update(chunk.subarray(0, -TAG_BYTES));
  decipher.final();
  return plaintext;
}

function nonceAt(offset: number): Buffer {
  const nonce = Buffer.alloc(12);
  nonce.writeUInt32BE(offset / CHUNK_BYTES, 8);
  return nonce;
}
