import { parse, unescape } from 'node:querystring';

/** `URL` cannot parse a list of hosts. */
const SENTINEL_URL =
  /^rediss?\+sentinel:\/\/(?:([^:/?#]*):([^/?#]*)@)?([^@/?#]+)\/([^/?#]+)(?:\/(\d+))?(?:\?([^#]*))?$/;
const ADDRESS = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d+))?$/i;
const SENTINEL_PORT = 26379;

/** Uses ioredis's option names. */
export interface SentinelGroup {
  sentinels: { host: string; port: number }[];
  name: string;
  db: number;
  username?: string;
  password?: string;
  sentinelUsername?: string;
  sentinelPassword?: string;
}

/** Reads `redis+sentinel://user:password@host:port,host:port/name/db?sentinelPassword=…`. */
export function parseSentinelUrl(url: string): SentinelGroup | undefined {
  const [, username, password, hosts, name, db = 0, query = ''] = SENTINEL_URL.exec(url) ?? [];
  if (!hosts || !name) return undefined;

  const sentinels = hosts.split(',').map((address) => {
    const [, ipv6, host = ipv6 ?? '', port = SENTINEL_PORT] = ADDRESS.exec(address) ?? [];
    return { host, port: Number(port) };
  });
  if (sentinels.some(({ host, port }) => !host || port < 1 || port > 65535)) return undefined;

  // A plus sign is common in passwords, so it is not decoded as a space here.
  const { sentinelUsername, sentinelPassword, ...unknown } = parse(query.replaceAll('+', '%2B'));
  if (Array.isArray(sentinelUsername) || Array.isArray(sentinelPassword)) return undefined;
  if (Object.keys(unknown).length > 0) return undefined;

  return {
    sentinels,
    name: unescape(name),
    db: Number(db),
    username: username && unescape(username),
    password: password && unescape(password),
    sentinelUsername,
    sentinelPassword,
  };
}
