import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-gcm';
export const ID_BYTES = 8;
const SALT_BYTES = 24;
const TAG_BYTES = 16;
const HEADER_BYTES = ID_BYTES + SALT_BYTES;

/** 64 bytes. The master key is uniformly random, so one HMAC derives them soundly. */
const derive = (key: Buffer, purpose: 'key id' | 'seal', salt: Buffer | string = ''): Buffer =>
  createHmac('sha512', key).update(`quillgate ${purpose}\0`).update(salt).digest();

/**
 * Seals small values under the master key, as `key id | salt | ciphertext | tag`.
 *
 * Each value gets its own AES-256-GCM key and nonce from the salt: one key with random nonces is
 * good for only 2^32 values, and every signature seals several. The context names the row that a
 * value belongs to, so that it opens nowhere else.
 */
export class Vault {
  /** The current key first. */
  readonly keyIds: string[];

  constructor(private readonly masterKeys: [Buffer, ...Buffer[]]) {
    this.keyIds = masterKeys.map((key) => derive(key, 'key id').toString('hex', 0, ID_BYTES));
  }

  seal(plaintext: Uint8Array, context: string): Buffer<ArrayBuffer> {
    const salt = randomBytes(SALT_BYTES);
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

  open(value: Uint8Array, context: string): Buffer {
    const sealed = Buffer.from(value);
    const masterKey = this.masterKeys[this.keyIds.indexOf(sealed.toString('hex', 0, ID_BYTES))];
    if (!masterKey) throw new Error('A value is sealed under a master key that is not set.');
    const salt = sealed.subarray(ID_BYTES, HEADER_BYTES);
    const decipher = createDecipheriv(CIPHER, ...keyAndNonce(masterKey, salt));
    decipher.setAAD(Buffer.from(context)).setAuthTag(sealed.subarray(-TAG_BYTES));
    const ciphertext = sealed.subarray(HEADER_BYTES, -TAG_BYTES);
    return Buffer.concat([decipher.update(ciphertext), decipher.final()]);
  }

  sealJson(value: unknown, context: string): Buffer<ArrayBuffer> {
    return this.seal(Buffer.from(JSON.stringify(value)), context);
  }

  openJson(sealed: Uint8Array, context: string): unknown {
    return JSON.parse(this.open(sealed, context).toString());
  }
}

function keyAndNonce(masterKey: Buffer, salt: Buffer): [Buffer, Buffer] {
  const derived = derive(masterKey, 'seal', salt);
  return [derived.subarray(0, 32), derived.subarray(32, 44)];
}
