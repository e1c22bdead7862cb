import { createCipheriv, hash, timingSafeEqual } from 'node:crypto';
import type { Budget } from '../budget.js';
import type { Access } from './access.js';
import { decryptBlocks } from './ciphers.js';
import { unicodePasswordBytes } from './password-bytes.js';
import type { EncryptionSettings } from './read-settings.js';

const LEAST_ROUNDS = 64;

/** Revisions 5 and 6. ISO 32000-2, algorithm 2.A. */
export function unlockAes256(
  settings: EncryptionSettings,
  password: string,
  budget: Budget,
): Access | undefined {
  for (const bytes of unicodePasswordBytes(password)) {
    for (const role of ['O', 'U']) {
      const entry = settings.bytes(role, 48);
      const userEntry = role === 'O' ? settings.bytes('U', 48) : Buffer.alloc(0);
      const derive = (salt: Buffer): Buffer => {
        const seed = hash('sha256', Buffer.concat([bytes, salt, userEntry]), 'buffer');
        return settings.revision === 5 ? seed : harden(seed, bytes, userEntry, budget);
      };
      if (!timingSafeEqual(derive(entry.subarray(32, 40)), entry.subarray(0, 32))) continue;
      const fileKey = decryptBlocks(derive(entry.subarray(40)), settings.bytes(`${role}E`, 32));
      return { fileKey, isOwner: role === 'O', permissionBits: grantedBits(settings, fileKey) };
    }
  }
  return undefined;
}

/** Algorithm 2.B. */
function harden(seed: Buffer, password: Buffer, userEntry: Buffer, budget: Budget): Buffer {
  budget.spend('keyRounds', LEAST_ROUNDS);
  for (let key = seed, round = 1; ; round++) {
    const unit = Buffer.concat([password, key, userEntry]);
    const cipher = createCipheriv('aes-128-cbc', key.subarray(0, 16), key.subarray(16, 32));
    const mixed = cipher.update(Buffer.alloc(unit.length * 64, unit));
    // The first 16 bytes as one number, modulo 3: 256 is 1 modulo 3.
    const choice = mixed.subarray(0, 16).reduce((sum, byte) => sum + byte) % 3;
    key = hash(`sha${256 + 128 * choice}`, mixed, 'buffer');
    if (round >= LEAST_ROUNDS && mixed.readUInt8(mixed.length - 1) <= round - 32) {
      return key.subarray(0, 32);
    }
  }
}

/** Anyone can edit /P here, since the key does not depend on it. /Perms is its encrypted copy. */
function grantedBits(settings: EncryptionSettings, fileKey: Buffer): number {
  const copy = decryptBlocks(fileKey, settings.bytes('Perms', 16));
  const isSound = copy.toString('latin1', 9, 12) === 'adb';
  return settings.permissionBits & (isSound ? copy.readInt32LE() : ~0);
}
