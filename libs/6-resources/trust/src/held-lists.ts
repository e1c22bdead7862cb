import { Injectable, type OnModuleInit } from '@nestjs/common';
import pLimit from 'p-limit';
import { Config } from '#config';
import { Database } from '#database';
import { Lifecycle } from '#lifecycle';
import type { HeldList } from '#trusted-lists';
import { servicesOf, storedLists } from './list-store.js';
import type { StoredList } from './stored-list.js';

const EVERY_MS = 2000;

interface Loaded extends HeldList {
  sha256: string;
}

/**
 * This process's copy of the lists that count. It follows Postgres in the background, so that no
 * request waits for it. The services lie in shared memory, which threads read without a copy.
 */
@Injectable()
export class HeldLists implements OnModuleInit {
  private lists: Loaded[] = [];
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** Before the process serves, or its first verdicts would lack the lists. */
  async onModuleInit(): Promise<void> {
    if (this.config.trustedLists.length === 0) return;
    await this.reload();
    this.lifecycle.repeat('load-trusted-lists', EVERY_MS, () => this.reload());
  }

  /** The same array until a list changes. */
  get all(): HeldList[] {
    return this.lists;
  }

  named(names: string[]): HeldList[] {
    return this.lists.filter(({ name }) => names.includes(name));
  }

  reload(): Promise<void> {
    return this.oneAtATime(async () => {
      const lists: Loaded[] = [];
      for (const stored of await storedLists(this.database, this.config.trustedLists)) {
        const list = await this.load(stored);
        if (list) lists.push(list);
      }
      const isSame =
        lists.length === this.lists.length && lists.every((list, at) => list === this.lists[at]);
      if (!isSame) this.lists = lists;
    });
  }

  /** If it is replaced at this very moment, the old copy serves until the next round. */
  private async load(stored: StoredList): Promise<Loaded | undefined> {
    const { name, territory, sequence, nextUpdate, sha256 } = stored;
    const old = this.lists.find((list) => list.name === name && list.territory === territory);
    const services = old?.sha256 === sha256 ? undefined : await servicesOf(this.database, stored);
    if (!services) return old;
    return {
      name,
      territory,
      sequence,
      nextUpdate: nextUpdate?.toISOString() ?? null,
      isListOfLists: stored.links !== null,
      sha256,
      services,
    };
  }
}
