import { isIP } from 'node:net';
import type { RedisOptions } from 'ioredis';
import { type Config, parseSentinelUrl } from '#config';

export const reconnectDelay = (attempt: number): number => Math.min(attempt * 100, 1000);

/** The options that all connections share: TLS trust, finding the master, and reconnecting. */
export function redisOptions({ redisUrl, redisCa }: Config): RedisOptions {
  const patience = { connectTimeout: 3000, retryStrategy: reconnectDelay };
  const tls = redisUrl.startsWith('rediss') ? { ca: redisCa } : undefined;
  const group = parseSentinelUrl(redisUrl);
  if (!group) {
    const host = new URL(redisUrl).hostname.replace(/^\[|\]$/g, '');
    // Node sends no server name (SNI) by default, and a shared host needs it to choose its
    // certificate.
    return { ...patience, tls: tls && { ...tls, servername: isIP(host) ? undefined : host } };
  }
  return {
    ...patience,
    ...group,
    tls,
    sentinelTLS: tls,
    enableTLSForSentinelMode: tls !== undefined,
    // If a Sentinel does not respond, the next one is tried.
    sentinelCommandTimeout: 2000,
    sentinelRetryStrategy: reconnectDelay,
    // After a failover, the old master still accepts writes for a few seconds.
    failoverDetector: true,
  };
}
