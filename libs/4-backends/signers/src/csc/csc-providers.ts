import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Config } from '#config';
import { CscProvider } from './csc-provider.js';

/** The operator's CSC signers, by name. */
@Injectable()
export class CscProviders implements OnApplicationShutdown {
  private readonly providers = new Map<string, CscProvider>();

  constructor(config: Config) {
    for (const signer of config.signers) {
      if (signer.kind === 'csc') this.providers.set(signer.name, new CscProvider(signer.url));
    }
  }

  get(signerName: string): CscProvider | undefined {
    return this.providers.get(signerName);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([...this.providers.values()].map((provider) => provider.close()));
  }
}
