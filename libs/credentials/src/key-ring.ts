import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { type CmsBuilder, createCmsBuilder } from '#ades';
import { Database, Vault } from '#platform';
import { openSoftwareKey, type SigningKey, type SoftwareKeySecret } from '#signers';
import type { Standing } from './credential-standings.js';

export interface OpenCredential {
  key: SigningKey;
  cms: CmsBuilder;
}

/** Credentials made ready to sign, kept in a worker's memory while they are in use. */
@Injectable()
export class KeyRing {
  private readonly opened = new LRUCache<string, OpenCredential, string>({
    max: 1000,
    ttl: 600_000,
    ttlAutopurge: true,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => this.load(context),
  });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  open({ id, version }: Standing): Promise<OpenCredential> {
    return this.opened.forceFetch(`${id} ${version}`, { context: id });
  }

  private async load(id: string): Promise<OpenCredential> {
    const row = await this.database.prisma.credential.findUniqueOrThrow({ where: { id } });
    const secret = this.vault.openJson(row.sealedSecret, id) as SoftwareKeySecret;
    const chain = row.certificates.map((der) => Buffer.from(der));
    return { key: openSoftwareKey(secret), cms: createCmsBuilder(chain) };
  }
}
