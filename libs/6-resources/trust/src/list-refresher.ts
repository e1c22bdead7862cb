import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { Config, type TrustedListConfig } from '#config';
import { Database } from '#database';
import { Lifecycle } from '#lifecycle';
import { Log } from '#log';
import { Outbound } from '#outbound';
import type { ListPointer } from '#trusted-lists';
import { downloadList, isListFault } from './download-list.js';
import { ListIntake } from './list-intake.js';
import { storedLists } from './list-store.js';
import {
  claimDueSources,
  claimSource,
  CONFIGURED_URL,
  type Outcome,
  putConfiguredSource,
  recordOutcome,
  type Source,
} from './source-store.js';

/** Bounds the memory for downloads. A few servers that hang still leave room for the others. */
const AT_ONCE = 8;
const MAX_ERROR_LENGTH = 500;

/** Fetches lists. Each has its own time and its own outcome, so that none affects another. */
@Injectable()
export class ListRefresher {
  private readonly limit = pLimit(AT_ONCE);
  private hasPutSources = false;

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly outbound: Outbound,
    private readonly intake: ListIntake,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  /** Starts the fetches that are due and that no other worker has taken. It awaits none of them. */
  async startDue(): Promise<void> {
    const configs = this.config.trustedLists;
    if (!this.hasPutSources) {
      for (const config of configs) await putConfiguredSource(this.database, config);
      this.hasPutSources = true;
    }
    const room = AT_ONCE - this.limit.activeCount - this.limit.pendingCount;
    if (room <= 0 || this.lifecycle.draining.aborted) return;
    for (const source of await claimDueSources(this.database, configs, room)) {
      const config = configs.find(({ name }) => name === source.name)!;
      const fetching = this.limit(() => this.fetch(config, source));
      void this.lifecycle.inBackground('refresh-trusted-list', this.untilDraining(fetching));
    }
  }

  /** Fetches a name's lists now. If its list of lists fails, the one that is held leads on. */
  async refresh(config: TrustedListConfig): Promise<void> {
    if (!config.url) return;
    const fetchPart = (part: string): Promise<void> =>
      this.limit(async () => {
        const source = await claimSource(this.database, config.name, part);
        if (source) await this.fetch(config, source);
      });
    await putConfiguredSource(this.database, config);
    await fetchPart(CONFIGURED_URL);
    const pointers = await this.pointersOf(config);
    await Promise.all(pointers.map(({ territory }) => fetchPart(territory)));
  }

  private async pointersOf(config: TrustedListConfig): Promise<ListPointer[]> {
    const held = await storedLists(this.database, [config]);
    return held.flatMap(({ links }) => links?.pointers ?? []);
  }

  private async fetch(config: TrustedListConfig, source: Source): Promise<void> {
    const outcome = await this.outcomeOf(config, source);
    // A shutdown cuts the connections, which is no fault of the list.
    if ('error' in outcome && this.lifecycle.draining.aborted) return;
    if (!(await recordOutcome(this.database, source, outcome)) || !('error' in outcome)) return;
    const { name: list, part: territory } = source;
    this.log.warn({ list, territory, cause: outcome.error }, 'trusted list not refreshed');
  }

  private async outcomeOf(config: TrustedListConfig, source: Source): Promise<Outcome> {
    if (source.part !== CONFIGURED_URL && (await this.pointersOf(config)).length === 0) {
      return { error: 'Its list of lists no longer counts, since the signers have changed.' };
    }
    try {
      const { file, ...validators } = await downloadList(this.outbound, source.url, source);
      const territory = file && (await this.intake.accept(config, file, source.part));
      return { ...validators, territory };
    } catch (error) {
      if (!isListFault(error)) throw error;
      return { error: error.message.slice(0, MAX_ERROR_LENGTH) };
    }
  }

  /** A shutdown does not wait for a slow server. The claim lapses, and the list is fetched again. */
  private untilDraining(work: Promise<void>): Promise<void> {
    return new Promise((resolve, reject) => {
      const { draining } = this.lifecycle;
      const end = (): void => resolve();
      draining.addEventListener('abort', end);
      void work.then(resolve, reject).finally(() => draining.removeEventListener('abort', end));
    });
  }
}
