import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database, type Rows } from '#database';
import { NotFound } from '#errors';
import { type CmsBuilder, createCmsBuilder } from '#pki';
import {
  type CscSecret,
  openSoftwareKey,
  type SigningKey,
  type SoftwareKeySecret,
  TokenKey,
  type TokenKeyName,
} from '#signers';
import { Vault } from '#vault';
import type { Standing } from './credential-standings.js';
import { RemoteProviders } from './remote-providers.js';
import { SandboxCodes } from './sandbox-codes.js';

export interface OpenCredential {
  key: SigningKey;
  cms: CmsBuilder;
  chain: Buffer[];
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
    private readonly providers: RemoteProviders,
    private readonly sandboxCodes: SandboxCodes,
  ) {}

  open({ id, version }: Standing): Promise<OpenCredential> {
    return this.opened.forceFetch(`${id} ${version}`, { context: id });
  }

  private async load(id: string): Promise<OpenCredential> {
    const row = await this.database.prisma.credential.findUnique({ where: { id } });
    if (!row) throw new NotFound('credential');
    const chain = row.certificates.map((der) => Buffer.from(der));
    return { key: this.keyOf(row, chain[0] as Buffer), cms: createCmsBuilder(chain), chain };
  }

  private keyOf(row: Rows.Credential, certificate: Buffer): SigningKey {
    const secret = this.vault.decryptJson(row.encryptedSecret, row.id);
    if (row.kind === 'csc') {
      return this.providers.of(row.signer).openKey(secret as CscSecret, certificate);
    }
    if (row.kind === 'pkcs11') {
      return new TokenKey(this.providers.tokenOf(row.signer), secret as TokenKeyName, certificate);
    }
    const key = openSoftwareKey(secret as SoftwareKeySecret);
    return row.requiresOtp ? this.sandboxCodes.protect(row.id, key) : key;
  }
}
