import { Injectable } from '@nestjs/common';
import { Redis } from '#redis';
import { Vault } from '#vault';

const LIFE_SECONDS = 60;

const keyOf = (signatureId: string): string => `qgw:code:${signatureId}`;

/** Carries a one-time code from the API to a worker: encrypted, briefly, and never by Postgres. */
@Injectable()
export class CodeHandover {
  constructor(
    private readonly redis: Redis,
    private readonly vault: Vault,
  ) {}

  async put(signatureId: string, code: string): Promise<void> {
    const encrypted = this.vault.encrypt(Buffer.from(code), signatureId);
    await this.redis.run((client) => client.set(keyOf(signatureId), encrypted, 'EX', LIFE_SECONDS));
  }

  async take(signatureId: string): Promise<string | undefined> {
    const encrypted = await this.redis.run((client) => client.getdelBuffer(keyOf(signatureId)));
    return encrypted ? this.vault.decrypt(encrypted, signatureId).toString() : undefined;
  }
}
