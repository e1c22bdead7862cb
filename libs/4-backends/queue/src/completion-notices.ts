import { EventEmitter } from 'node:events';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Config } from '#config';
import { Batcher } from '#database';
import { Lifecycle } from '#lifecycle';
import { Redis } from '#redis';
import { KEY_PREFIX } from './queue-names.js';

const CHANNEL = `${KEY_PREFIX}:ended`;

/** Tells every API process that signatures have ended. A hint only: it may be missed. */
@Injectable()
export class CompletionNotices implements OnModuleInit {
  private readonly listeners = new EventEmitter().setMaxListeners(0);
  /** Notices that came before anyone waited: a signature can end before its admission returns. */
  private readonly unheard = new LRUCache<string, true>({ max: 2000 });
  private readonly announcements = new Batcher<string[], void>(async (ids) => {
    await this.redis.run((client) => client.publish(CHANNEL, ids.flat().join(' ')));
    return [];
  });

  constructor(
    private readonly config: Config,
    private readonly redis: Redis,
    private readonly lifecycle: Lifecycle,
  ) {}

  async onModuleInit(): Promise<void> {
    if (this.config.role !== 'api') return;
    await this.redis.subscribe(CHANNEL, (message) => {
      for (const id of message.split(' ')) if (!this.listeners.emit(id)) this.unheard.set(id, true);
    });
  }

  announce(ids: string[]): void {
    if (ids.length === 0) return;
    void this.lifecycle.inBackground('announce', this.announcements.add(ids));
  }

  /** Resolves at the notice, after so long, or when a signal aborts, whichever is first. */
  waitFor(id: string, ms: number, signals: AbortSignal[]): Promise<void> {
    if (this.unheard.delete(id)) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.listeners.off(id, wake);
        for (const signal of signals) signal.removeEventListener('abort', wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      this.listeners.on(id, wake);
      for (const signal of signals) signal.addEventListener('abort', wake);
    });
  }
}
