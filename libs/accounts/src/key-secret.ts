import { createHash, randomBytes } from 'node:crypto';

export const SECRET_FORMAT = /^qgw_[0-9a-f]{48}$/;

export function newSecret(): string {
  return `qgw_${randomBytes(24).toString('hex')}`;
}

/** A secret is 192 random bits, so a fast hash is as safe as a slow one. */
export function hashSecret(secret: string): Buffer<ArrayBuffer> {
  return createHash('sha256').update(secret).digest();
}
