import { createCipheriv, createDecipheriv, createHmac } from 'node:crypto';
import { randomPart } from '#data';

const CIPHER = 'aes-256-gcm';
export const ID_BYTES = 8;
const SALT_BYTES = 24;
const TAG_BYTES = 16;
const HEADER_BYTES = ID_BYTES + SALT_BYTES;

/** 64 bytes. The master key is uniformly random, so one HMAC derives them soundly. */
/** The labels are part of the stored format, so they can never change. */
const derive = (key: Buffer, purpose: 'key id' | 'seal', salt: Buffer | string = ''): Buffer =>
  createHmac('sha512', key).update(`quillgate ${purpose}\0`).update(salt).digest();

/**
 * Encrypts small values under the master key, as `key id | salt | ciphertext | tag`.
 *
 * Each value gets its own AES-256-GCM key and nonce from the salt: one key with random nonces is
 * good for only 2^32 values, and every signature encrypts several. The context names the row that a
 * value belongs to, so that it opens nowhere else.
 */
export class Vault {
  /** The current key first. */
  readonly keyIds: string[];

  constructor(private readonly masterKeys: [Buffer, ...Buffer[]]) {
    this.keyIds = masterKeys.map((key) => derive(key, 'key id').toString('hex', 0, ID_BYTES));
  }

  encrypt(plaintext: Uint8Array, context: string): Buffer<ArrayBuffer> {
    const salt = randomPart(SALT_BYTES);
    const cipher = createCipheriv(CIPHER, ...keyAndNonce(this.masterKeys[0], salt));
    cipher.setAAD(Buffer.from(context));
    const keyId = Buffer.from(this.keyIds[0] as string, 'hex');
    return Buffer.concat([
      keyId,
      salt,
      cipher.update(plaintext),
      cipher.final(),
      cipher.getAuthTag(),
    ]);
  }

  decrypt(value: Uint8Array, context: string): Buffer {
    const encrypted = Buffer.from(value);
    const masterKey = this.masterKeys[this.keyIds.indexOf(encrypted.toString('hex', 0, ID_BYTES))];
    if (!masterKey) throw new Error('A value is encrypted under a master key that is not set.');
    const salt = encrypted.subarray(ID_BYTES, HEADER_BYTES);
    const decipher = createDecipheriv(CIPHER, ...keyAndNonce(masterKey, salt));
    decipher.setAAD(Buffer.from(context)).setAuthTag(encrypted.subarray(-TAG_BYTES));
    const ciphertext = encrypted.subarray(HEADER_BYTES, -TAG_BYTES);
    return Buffer.concat([decipher.update(ciphertext), decipher.final()]);
  }

  encryptJson(value: unknown, context: string): Buffer<ArrayBuffer> {
    return this.encrypt(Buffer.from(JSON.stringify(value)), context);
  }

  decryptJson(encrypted: Uint8Array, context: string): unknown {
    return JSON.parse(this.decrypt(encrypted, context).toString());
  }
}

function keyAndNonce(masterKey: Buffer, salt: Buffer): [Buffer, Buffer] {
  const derived = derive(masterKey, 'seal', salt);
  return [derived.subarray(0, 32), derived.subarray(32, 44)];
}
