import type { OnApplicationShutdown } from '@nestjs/common';
import { Redis as Client, type RedisOptions, ReplyError } from 'ioredis';
import type { Config } from '../config/config.js';
import { Unavailable } from '../errors/errors.js';
import { StartupError } from '../errors/startup-error.js';
import type { Log } from '../telemetry/log.js';

export const reconnectDelay = (attempt: number): number => Math.min(attempt * 100, 1000);

/** A command fails at once while Redis is away, and is never sent a second time. */
const FAIL_FAST = {
  lazyConnect: true,
  enableOfflineQueue: false,
  maxRetriesPerRequest: 0,
  autoResendUnfulfilledCommands: false,
  connectTimeout: 3000,
  commandTimeout: 3000,
  retryStrategy: reconnectDelay,
} satisfies RedisOptions;

export class RedisUnavailable extends Unavailable {
  constructor(cause?: unknown) {
    super('Redis cannot be reached. Please retry.', { reason: 'redis' }, cause);
  }
}

/** Nothing in Redis is the only copy of anything accepted: it may be lost at any moment. */
export class Redis implements OnApplicationShutdown {
  private readonly subscribers: Client[] = [];

  private constructor(private readonly client: Client) {}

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
    await client.connect().catch((error: unknown) => {
      client.disconnect();
      const { message } = trouble ?? (error as Error);
      throw new StartupError(`REDIS_URL: cannot use Redis (${message}).`);
    });
    started = true;
    return new Redis(client);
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
    const subscriber = this.client.duplicate({ commandTimeout: undefined });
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
    for (const client of [this.client, ...this.subscribers]) client.disconnect();
  }
}
