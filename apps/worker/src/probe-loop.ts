import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Lifecycle } from '#lifecycle';
import { SignerHealth } from '#signatures';
import { Signers } from '#signers';

const EVERY_MS = 1000;

/** Asks each remote signer that is down whether it is back. */
@Injectable()
export class ProbeLoop implements OnApplicationBootstrap {
  constructor(
    private readonly health: SignerHealth,
    private readonly signers: Signers,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    for (const { name } of this.signers.all.filter(({ provider }) => provider.isRemote)) {
      this.lifecycle.repeat('probe-signer', EVERY_MS, () => this.health.probeIfDue(name));
    }
  }
}
