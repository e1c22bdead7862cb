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
      const lists = await this.loadAll();
      const isSame =
        lists.length === this.lists.length && lists.every((list, at) => list === this.lists[at]);
      if (!isSame) this.lists = lists;
    });
  }

  /** Begins again if a list is replaced meanwhile: a new process has no old copy to serve. */
  private async loadAll(): Promise<Loaded[]> {
    const lists: Loaded[] = [];
    for (const stored of await storedLists(this.database, this.config.trustedLists)) {
      const list = await this.load(stored);
      if (!list) return this.loadAll();
      lists.push(list);
    }
    return lists;
  }

  private async load(stored: StoredList): Promise<Loaded | undefined> {
    const { name, territory, sequence, nextUpdate, sha256 } = stored;
    const old = this.lists.find((list) => list.name === name && list.territory === territory);
    if (old?.sha256 === sha256) return old;
    const services = await servicesOf(this.database, stored);
    if (!services) return undefined;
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
