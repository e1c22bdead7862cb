import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Fingerprints } from '#vault';

const FORMAT = /^(qgw_[0-9a-f]{48})([0-9a-f]{8})$/;
const CHECK_BYTES = 4;

/** Hex. A secret has 192 random bits, so a fast hash is as safe as a slow one. */
export function hashSecret(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

/** A secret ends in a MAC, so a forged one is rejected without a query. */
@Injectable()
export class KeySecrets {
  constructor(private readonly fingerprints: Fingerprints) {}

  make(): { secret: string; secretHint: string; hash: Buffer<ArrayBuffer> } {
    const body = `qgw_${randomBytes(24).toString('hex')}`;
    const secret = body + this.checkOf(body).toString('hex');
    return { secret, secretHint: secret.slice(-4), hash: Buffer.from(hashSecret(secret), 'hex') };
  }

  wasMadeHere(secret: string): boolean {
    const [, body, check] = FORMAT.exec(secret) ?? [];
    return !!body && !!check && timingSafeEqual(Buffer.from(check, 'hex'), this.checkOf(body));
  }

  private checkOf(body: string): Buffer {
    return Buffer.from(this.fingerprints.of('api-key', body), 'base64url').subarray(0, CHECK_BYTES);
  }
}
