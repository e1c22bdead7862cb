import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Config } from '#config';
import { Lifecycle } from '#lifecycle';
import { ListRefresher } from '#trust';

const EVERY_MS = 1000;

/** Fetches each trusted list when it is due. */
@Injectable()
export class TrustedListLoop implements OnApplicationBootstrap {
  constructor(
    private readonly config: Config,
    private readonly refresher: ListRefresher,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    if (!this.config.trustedLists.some(({ url }) => url)) return;
    this.lifecycle.repeat('refresh-trusted-lists', EVERY_MS, () => this.refresher.startDue());
  }
}
