import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { TrustedListConfig } from '#config';
import { sha256 } from '#data';
import { Database, type Sql } from '#database';
import { Outbound } from '#outbound';
import { Threads } from '#threads';
import type { Issue, TrustedList } from '#trusted-lists';
import { downloadPivot } from './download-list.js';
import { judgeList, type LoadPivot } from './judge-list.js';
import { keepOnlyLists, lockLists, storedLists, storeList } from './list-store.js';
import { READ_TASK, readList } from './read-task.js';
import { CONFIGURED_URL, replaceNationalSources } from './source-store.js';
import type { StoredList } from './stored-list.js';

/**
 * Reading takes many times a list's size, and a thread keeps that memory until it ends. So lists do
 * not use the threads that documents keep alive.
 */
const READER = { threads: 1, deadlineMs: 60_000, heapMib: 512, idleMs: 2000 };

/** The one way in for a list, whether it was fetched or imported. */
@Injectable()
export class ListIntake implements OnApplicationShutdown {
  private readonly threads = new Threads(READER);

  constructor(
    private readonly database: Database,
    private readonly outbound: Outbound,
  ) {}

  onApplicationShutdown(): Promise<void> {
    return this.threads.onApplicationShutdown();
  }

  /**
   * Takes the file over, and stores the list or throws why not. Returns its territory.
   *
   * @param part The source that gave it. An import has none.
   */
  async accept(config: TrustedListConfig, file: Buffer, part?: string): Promise<string> {
    const { name, signers } = config;
    const hash = (await sha256(file)).toString('hex');
    const list = await this.read(file);
    const candidate = { list, pointedAs: part || undefined };

    // It is judged twice: first to fetch its pivots, and then under the lock with no waiting.
    const pivots = new Map<string, Issue | undefined>();
    const fetchPivot: LoadPivot = async (url) => {
      if (config.url)
        pivots.set(url, await downloadPivot(this.outbound, url, (pivot) => this.read(pivot)));
      return pivots.get(url);
    };
    await judgeList(candidate, signers, await storedLists(this.database, [config]), fetchPivot);

    await this.database.sqlTransaction(async (tx) => {
      await lockLists(tx, name);
      const held = await storedLists(tx, [config]);
      const knownPivot: LoadPivot = (url) => Promise.resolve(pivots.get(url));
      const vouchers = await judgeList(candidate, signers, held, knownPivot);
      if (vouchers.length > 0) await dropOthers(tx, name, list, held, part === CONFIGURED_URL);
      await storeList(tx, list, { name, sha256: hash, vouchers });
    });
    return list.territory;
  }

  private read(file: Buffer): Promise<TrustedList> {
    const task = { module: READ_TASK, run: readList };
    return this.threads.inTurn('lists', (run) => run(task, file, undefined));
  }
}

/**
 * Makes room for a list that the configured signers stand behind. What no longer counts must go
 * now, or it would count again through the new list. Single lists may be imported side by side.
 */
async function dropOthers(
  tx: Sql,
  name: string,
  { isListOfLists, pointers }: TrustedList,
  held: StoredList[],
  isFromUrl: boolean,
): Promise<void> {
  const isPointedTo = ({ territory, vouchers }: StoredList): boolean =>
    vouchers.length === 0 && pointers.some((pointer) => pointer.territory === territory);
  const kept = isListOfLists || isFromUrl ? held.filter(isPointedTo) : held;
  await keepOnlyLists(
    tx,
    name,
    kept.map(({ territory }) => territory),
  );
  // New sources have no validators, so the lists that have just gone are fetched whole.
  if (!held.some(({ links }) => links)) await replaceNationalSources(tx, name, []);
  await replaceNationalSources(tx, name, pointers);
}
