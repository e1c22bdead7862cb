import type { Socket } from 'node:net';
import type { OnApplicationShutdown } from '@nestjs/common';
import { Redis as Client, type RedisOptions, ReplyError } from 'ioredis';
import type { Config } from '../config/config.js';
import { Unavailable } from '../errors/errors.js';
import { StartupError } from '../errors/startup-error.js';
import { watchForSilence } from '../lifecycle/silence-watch.js';
import type { Log } from '../telemetry/log.js';

const PROBE_EVERY_MS = 500;

export const reconnectDelay = (attempt: number): number => Math.min(attempt * 100, 1000);

/**
 * A command fails at once while Redis is away, and is never sent a second time. It has no timeout,
 * which a stall of this process would trip: it fails when a silent connection is closed.
 */
const FAIL_FAST = {
  lazyConnect: true,
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  autoResendUnfulfilledCommands: false,
  connectTimeout: 3000,
  retryStrategy: reconnectDelay,
} satisfies RedisOptions;

/** There is none before the first connection. */
const socketOf = (client: Client): Socket | undefined => client.stream;

export class RedisUnavailable extends Unavailable {
  constructor(cause?: unknown) {
    super('Redis cannot be reached. Please retry.', { reason: 'redis' }, cause);
  }
}

/** Nothing in Redis is the only copy of anything accepted: it may be lost at any moment. */
export class Redis implements OnApplicationShutdown {
  private readonly subscribers: Client[] = [];
  private readonly probes: NodeJS.Timeout;
  private readonly endWatch: () => void;

  private constructor(private readonly client: Client) {
    this.probes = setInterval(() => {
      client.ping().catch(() => undefined);
    }, PROBE_EVERY_MS).unref();
    this.endWatch = watchForSilence(
      () => socketOf(client)?.bytesRead ?? 0,
      () => {
        // Each of them then connects anew.
        for (const each of [client, ...this.subscribers]) {
          socketOf(each)?.destroy(new Error('it has stopped answering'));
        }
      },
    );
  }

  static async connect(config: Config, log: Log): Promise<Redis> {
    const client = new Client(config.redisUrl, FAIL_FAST);
    let trouble: Error | undefined;
    let started = false;
    client.on('error', (err: Error) => {
      if (started && !trouble) log.error({ err }, 'Redis cannot be reached');
      trouble = err;
    });
    client.on('ready', () => {
      if (trouble) log.info({}, 'Redis is back');
      trouble = undefined;
    });
    const redis = new Redis(client);
    await client.connect().catch((error: unknown) => {
      redis.onApplicationShutdown();
      const { message } = trouble ?? (error as Error);
      throw new StartupError(`REDIS_URL: cannot use Redis (${message}).`);
    });
    started = true;
    return redis;
  }

  get isUp(): boolean {
    return this.client.status === 'ready';
  }

  async run<Result>(command: (client: Client) => Promise<Result>): Promise<Result> {
    try {
      return await command(this.client);
    } catch (error) {
      const isBug =
        error instanceof ReplyError && /^(ERR|WRONGTYPE)/.test((error as Error).message);
      throw isBug ? error : new RedisUnavailable(error);
    }
  }

  /** Lasts through reconnections. Messages sent meanwhile are missed. */
  async subscribe(channel: string, listener: (message: string) => void): Promise<void> {
    const subscriber = this.client.duplicate();
    this.subscribers.push(subscriber);
    // The main connection reports the outage.
    subscriber.on('error', () => undefined);
    subscriber.on('message', (_: string, message: string) => {
      listener(message);
    });
    await subscriber.connect();
    await subscriber.subscribe(channel);
  }

  onApplicationShutdown(): void {
    clearInterval(this.probes);
    this.endWatch();
    for (const client of [this.client, ...this.subscribers]) client.disconnect();
  }
}
