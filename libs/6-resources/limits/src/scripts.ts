import type { Redis as Client, Result } from 'ioredis';
import { MINUTE_SECONDS } from './policies.js';

/** How long a lease lasts after its last renewal, and so after its process dies. */
const LEASE_SECONDS = 10;

/** Microseconds, by the one clock that every API process shares. */
const CLOCK = `
local time = redis.call('TIME')
local now = time[1] * 1e6 + time[2]`;

const HOLD_LEASE = `
local function hold(leases, id)
  redis.call('ZADD', leases, now + ${LEASE_SECONDS}e6, id)
  redis.call('EXPIRE', leases, ${LEASE_SECONDS + 1})
end`;

/**
 * Checks every window and the leases, then records the request in all of them or in none.
 * A log is a sorted set of request ids by time. A scope's minute and second read the same log.
 *
 * KEYS: the key's log, the organization's log, the leases (ids by expiry).
 * ARGV: the request's id ('' only looks), the most leases (0 takes none), and then for each window
 *       its log's place in KEYS, its limit and its seconds.
 */
const COUNT_REQUEST = `${CLOCK}${HOLD_LEASE}
local id, mostLeases, leases = ARGV[1], tonumber(ARGV[2]), KEYS[3]
local leasesFull = mostLeases > 0 and redis.call('ZCOUNT', leases, now + 1, '+inf') >= mostLeases
local counts = id ~= '' and not leasesFull

local windows = {}
for at = 3, #ARGV, 3 do
  local log, limit, span = KEYS[tonumber(ARGV[at])], tonumber(ARGV[at + 1]), ARGV[at + 2] * 1e6
  local used = redis.call('ZCOUNT', log, now - span + 1, '+inf')
  local freesIn = 0
  if used > 0 then
    -- After a limit is lowered, room appears when the limit-th newest request expires, not the
    -- oldest.
    local rank = -math.min(used, limit)
    freesIn = redis.call('ZRANGE', log, rank, rank, 'WITHSCORES')[2] + span - now
  end
  counts = counts and used < limit
  windows[#windows + 1] = { used, freesIn }
end

if counts then
  for scope = 1, 2 do
    redis.call('ZREMRANGEBYSCORE', KEYS[scope], '-inf', now - ${MINUTE_SECONDS}e6)
    redis.call('ZADD', KEYS[scope], now, id)
    redis.call('EXPIRE', KEYS[scope], ${MINUTE_SECONDS + 1})
  end
  if mostLeases > 0 then
    redis.call('ZREMRANGEBYSCORE', leases, '-inf', now)
    hold(leases, id)
  end
end
return { now, counts and 1 or 0, leasesFull and 1 or 0, windows }`;

/** Also puts back the leases that Redis has lost. KEYS: the leases. ARGV: their ids. */
const RENEW_LEASES = `${CLOCK}${HOLD_LEASE}
for _, id in ipairs(ARGV) do hold(KEYS[1], id) end`;

/** KEYS: the leases, the organization's log, and then its keys' logs. */
const READ_USE = `${CLOCK}
local function use(span)
  local all, most, busiest = redis.call('ZCOUNT', KEYS[2], now - span + 1, '+inf'), 0, -1
  for at = 3, all > 0 and #KEYS or 0 do
    local used = redis.call('ZCOUNT', KEYS[at], now - span + 1, '+inf')
    if used > most then most, busiest = used, at - 3 end
  end
  return { all, most, busiest }
end
return { redis.call('ZCOUNT', KEYS[1], now + 1, '+inf'), use(${MINUTE_SECONDS}e6), use(1e6) }`;

type Use = [ofOrganization: number, ofBusiestKey: number, placeOfThatKey: number];

export const SCRIPTS = {
  readUse: { lua: READ_USE },
  countRequest: { numberOfKeys: 3, lua: COUNT_REQUEST },
  renewLeases: { numberOfKeys: 1, lua: RENEW_LEASES },
};

/** Each window is as the request found it. Times are in microseconds. */
export type CountReply = [
  now: number,
  counted: 0 | 1,
  leasesFull: 0 | 1,
  windows: [used: number, freesIn: number][],
];

declare module 'ioredis' {
  interface RedisCommander<Context> {
    countRequest(...keysAndArguments: (string | number)[]): Result<CountReply, Context>;
    readUse(
      count: number,
      keys: string[],
    ): Result<[open: number, minute: Use, second: Use], Context>;
    renewLeases(leases: string, ids: string[]): Result<null, Context>;
  }
}

export function defineScripts(client: Client): void {
  for (const [name, script] of Object.entries(SCRIPTS)) client.defineCommand(name, script);
}
