import { hash, timingSafeEqual } from 'node:crypto';
import type { Budget } from '../budget.js';
import type { Access } from './access.js';
import { legacyPasswordBytes } from './password-bytes.js';
import { rc4 } from './rc4.js';
import type { EncryptionSettings } from './read-settings.js';

const PADDING = Buffer.from(
  '28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a',
  'hex',
);
/**
 * The cost of trying one password as both owner and user password, measured in rounds of revision
 * 6.
 */
const ROUNDS_PER_TRY = 16;

const md5 = (...parts: Buffer[]): Buffer => hash('md5', Buffer.concat(parts), 'buffer');

/** Revisions 2 to 4. ISO 32000-2, algorithms 2 to 7. */
export function unlockLegacy(
  settings: EncryptionSettings,
  fileId: Buffer,
  password: string,
  budget: Budget,
): Access | undefined {
  const { revision, keyLength, permissionBits, encryptsMetadata } = settings;
  const ownerEntry = settings.bytes('O', 32);
  const userEntry = settings.bytes('U', revision === 2 ? 32 : 16);
  const flags = Buffer.alloc(4);
  flags.writeInt32LE(permissionBits);
  const clearMetadataMark = Buffer.alloc(encryptsMetadata ? 0 : 4, 0xff);

  function stretch(...parts: Buffer[]): Buffer {
    let key = md5(...parts).subarray(0, keyLength);
    for (let round = 0; revision > 2 && round < 50; round++) {
      key = hash('md5', key, 'buffer').subarray(0, keyLength);
    }
    return key;
  }

  /** Its own inverse, since key streams can be applied in any order. */
  function scramble(key: Buffer, data: Buffer): Buffer {
    for (let round = 0; round < (revision > 2 ? 20 : 1); round++) {
      data = rc4(Buffer.from(key.map((byte) => byte ^ round)), data);
    }
    return data;
  }

  function fileKeyFrom(userPassword: Buffer): Buffer | undefined {
    const key = stretch(userPassword, ownerEntry, flags, fileId, clearMetadataMark);
    const proof = scramble(key, revision > 2 ? md5(PADDING, fileId) : PADDING);
    return timingSafeEqual(proof, userEntry) ? key : undefined;
  }

  for (const bytes of legacyPasswordBytes(password)) {
    budget.spend('keyRounds', ROUNDS_PER_TRY);
    const padded = Buffer.concat([bytes, PADDING], PADDING.length);
    const asOwner = fileKeyFrom(scramble(stretch(padded), ownerEntry));
    const fileKey = asOwner ?? fileKeyFrom(padded);
    if (fileKey) return { fileKey, isOwner: asOwner !== undefined, permissionBits };
  }
  return undefined;
}
