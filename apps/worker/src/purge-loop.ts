import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Lifecycle } from '#lifecycle';
import { TableRegistry } from './table-registry.js';

const EVERY_MS = 2000;

/** Runs the libraries' purges, which delete expired rows whatever a workspace's retention is. */
@Injectable()
export class PurgeLoop implements OnApplicationBootstrap {
  constructor(
    private readonly registry: TableRegistry,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    for (const { owner } of this.registry.all()) {
      for (const [name, purge] of Object.entries(owner.purges ?? {})) {
        this.lifecycle.repeat(name, EVERY_MS, () => purge(EVERY_MS));
      }
    }
  }
}
