import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Config } from '#config';
import { type CredentialKind, Database } from '#database';
import { StartupError } from '#errors';
import { Log } from '#log';
import { Fingerprints } from '#vault';
import { providerOf } from './providers.js';
import { SignerRemoved } from './signer-errors.js';
import { Signer } from './signer.js';

/** The signers of QGW_SIGNERS. */
@Injectable()
export class Signers implements OnApplicationShutdown {
  readonly all: readonly Signer[];

  constructor(config: Config, database: Database, fingerprints: Fingerprints, log: Log) {
    this.all = config.signers.map((entry) => {
      const provider = providerOf(entry);
      const client = provider.createClient(entry, { database, fingerprints, log });
      return new Signer(entry.name, provider, client);
    });
  }

  /** The signer of that name. Given a kind of credential, only if it holds such keys. */
  find(name: string, kind?: CredentialKind): Signer | undefined {
    const signer = this.all.find((each) => each.name === name);
    return !kind || signer?.provider.credentialKinds.includes(kind) ? signer : undefined;
  }

  /** A stored credential's signer. One whose name now belongs to another kind counts as removed. */
  of({ signer, kind }: { signer: string; kind?: CredentialKind }): Signer {
    const found = this.find(signer, kind);
    if (!found) throw new SignerRemoved(signer);
    return found;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(this.all.map((signer) => signer.close()));
  }
}

/** Stops the start of a worker that has a signer with which it could never sign. */
export async function checkSignerSetup({ role, signers }: Config): Promise<void> {
  if (role !== 'worker') return;
  for (const entry of signers) {
    try {
      await providerOf(entry).checkSetup?.(entry);
    } catch (error) {
      const { message } = error as Error;
      throw new StartupError(`QGW_SIGNERS: the signer ${entry.name} cannot work. ${message}`);
    }
  }
}
