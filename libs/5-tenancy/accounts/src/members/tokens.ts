import { randomBytes, timingSafeEqual } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Fingerprints } from '#vault';
import { hashSecret } from '../key-secrets.js';

type Purpose = 'session' | 'link' | 'browser' | 'csrf';

const CHECK_LENGTH = 22;

/** Tokens that browsers hold. Each ends in a MAC, so a forged one is rejected without a query. */
@Injectable()
export class Tokens {
  constructor(private readonly fingerprints: Fingerprints) {}

  make(purpose: Purpose): { token: string; hash: string } {
    const token = this.sign(purpose, randomBytes(24).toString('base64url'));
    return { token, hash: hashSecret(token) };
  }

  /** The hash under which a token is stored, if this installation issued it. */
  hashOf(purpose: Purpose, token: string): string | undefined {
    return this.open(purpose, token) && hashSecret(token);
  }

  sign(purpose: Purpose, text: string): string {
    return text + this.fingerprints.of(purpose, text).slice(0, CHECK_LENGTH);
  }

  /** Returns the signed text, if its MAC is valid. */
  open(purpose: Purpose, token: string): string | undefined {
    const text = token.slice(0, -CHECK_LENGTH);
    const [given, right] = [Buffer.from(token), Buffer.from(this.sign(purpose, text))];
    return given.length === right.length && timingSafeEqual(given, right) ? text : undefined;
  }
}
