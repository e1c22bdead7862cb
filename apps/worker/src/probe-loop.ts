import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Config } from '#config';
import { Lifecycle } from '#lifecycle';
import { SignerHealth } from '#signatures';

const EVERY_MS = 1000;

/** Asks each remote signer that is down whether it is back. */
@Injectable()
export class ProbeLoop implements OnApplicationBootstrap {
  constructor(
    private readonly health: SignerHealth,
    private readonly config: Config,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    for (const { name } of this.config.signers.filter(({ kind }) => kind !== 'software')) {
      this.lifecycle.repeat('probe-signer', EVERY_MS, () => this.health.probeIfDue(name));
    }
  }
}
