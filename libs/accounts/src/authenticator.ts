import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database, Unauthenticated } from '#platform';
import type { Caller } from './caller.js';
import { hashSecret, SECRET_FORMAT } from './key-secret.js';
import { type LimitOverrides, limitsOf } from './tiers.js';

/** A change of key, tier or limits must reach every process within 2 seconds. */
const CACHE_MS = 1000;

@Injectable()
export class Authenticator {
  private readonly callers = new LRUCache<string, Caller>({
    max: 10_000,
    ttl: CACHE_MS,
    ignoreFetchAbort: true,
    fetchMethod: (hash) => this.load(Buffer.from(hash, 'hex')),
  });

  constructor(private readonly database: Database) {}

  async authenticate(secret: string): Promise<Caller> {
    const caller = SECRET_FORMAT.test(secret)
      ? await this.callers.fetch(hashSecret(secret).toString('hex'))
      : undefined;
    if (!caller) throw new Unauthenticated('The API key is not valid.');
    return caller;
  }

  private async load(secretHash: Buffer<ArrayBuffer>): Promise<Caller | undefined> {
    const key = await this.database.prisma.apiKey.findUnique({
      where: { secretHash },
      include: { workspace: { include: { organization: true } } },
    });
    if (!key) return undefined;
    const { id, name, role, priority, asyncDefault, expiresSecondsDefault, workspace } = key;
    const { organization } = workspace;
    return {
      organization: { id: organization.id, name: organization.name, tier: organization.tier },
      workspace: { id: workspace.id, name: workspace.name },
      apiKey: { id, name, role, priority, asyncDefault, expiresSecondsDefault },
      limits: limitsOf(organization.tier, organization.limits as LimitOverrides),
      suspended: organization.suspended,
    };
  }
}
