import { isIP } from 'node:net';
import type { RedisOptions } from 'ioredis';
import { type Config, parseSentinelUrl } from '#config';

export const reconnectDelay = (attempt: number): number => Math.min(attempt * 100, 1000);

/** What every connection shares: whom it trusts, how it finds the master, and how it comes back. */
export function redisOptions({ redisUrl, redisCa }: Config): RedisOptions {
  const patience = { connectTimeout: 3000, retryStrategy: reconnectDelay };
  const tls = redisUrl.startsWith('rediss') ? { ca: redisCa } : undefined;
  const group = parseSentinelUrl(redisUrl);
  if (!group) {
    const host = new URL(redisUrl).hostname.replace(/^\[|\]$/g, '');
    // Node sends no server name by itself, and a shared host picks its certificate by it.
    return { ...patience, tls: tls && { ...tls, servername: isIP(host) ? undefined : host } };
  }
  return {
    ...patience,
    ...group,
    tls,
    sentinelTLS: tls,
    enableTLSForSentinelMode: tls !== undefined,
    // A silent Sentinel gives way to the next.
    sentinelCommandTimeout: 2000,
    sentinelRetryStrategy: reconnectDelay,
    // A master that has been replaced takes writes for some seconds more.
    failoverDetector: true,
  };
}
