import { randomInt } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { CredentialRejected } from '#errors';
import { Redis } from '#redis';
import type { SigningKey } from '#signers';
import { Fingerprints } from '#vault';

const CODE_LIFE_SECONDS = 300;

/** Issues and checks one-time codes for sandbox credentials. Redis holds only keyed hashes. */
@Injectable()
export class SandboxCodes {
  constructor(
    private readonly redis: Redis,
    private readonly fingerprints: Fingerprints,
  ) {}

  async issue(credentialId: string): Promise<string> {
    const code = String(randomInt(1_000_000)).padStart(6, '0');
    await this.redis.run((client) =>
      client.set(this.keyOf(credentialId, code), '', 'EX', CODE_LIFE_SECONDS),
    );
    return code;
  }

  /** Wraps the key, so that each signature needs an unused code. */
  protect(credentialId: string, key: SigningKey): SigningKey {
    return {
      authorize: async (toBeSigned, code) => {
        if (!(await this.redis.run((client) => client.del(this.keyOf(credentialId, code))))) {
          throw new CredentialRejected('otp-invalid', 'The code is wrong, used or expired.');
        }
        return key.authorize(toBeSigned, undefined);
      },
    };
  }

  private keyOf(credentialId: string, code: string | undefined): string {
    return `qgw:sandbox-code:${this.fingerprints.of('sandbox-code', credentialId, code)}`;
  }
}
