import 'reflect-metadata';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Caller, type LimitOverrides, limitsOf, type RequestClass } from '#accounts';
import type { Config } from '#config';
import { Lifecycle } from '#lifecycle';
import { type Lease, OpenCalls, RateLimiter } from '#limits';
import { Redis } from '#redis';
import { freePort } from '../../apps/cli/src/servers/loopback.js';
import { PrivateRedis } from '../../apps/cli/src/servers/private-redis.js';
import { SCRIPTS } from '../../libs/6-resources/limits/src/scripts.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { RateLimitModel } from './rate-limit-model.js';

const SEED = Number(process.env.QGW_TEST_SEED ?? 1);
const RUNS = Number(process.env.QGW_TEST_RUNS ?? 100);
const CLASSES = ['sign', 'bulk', 'read'] as const;
const REAL_CLOCK = "redis.call('TIME')";
const TEST_CLOCK = "redis.call('HMGET', 'clock', 'seconds', 'microseconds')";
const log = { debug() {}, info() {}, warn() {}, error() {} };

let folder: Awaited<ReturnType<typeof temporaryFolder>>;
let server: PrivateRedis;
let redis: Redis;

beforeAll(async () => {
  folder = await temporaryFolder();
  server = new PrivateRedis({ folder: folder.path, password: 'test', port: await freePort() });
  await server.start();
  redis = await Redis.connect({ redisUrl: server.url } as Config, log);
  await redis.run(async (client) => {
    for (const [name, { lua, ...options }] of Object.entries(SCRIPTS)) {
      expect(lua).toContain(REAL_CLOCK);
      client.defineCommand(name, { ...options, lua: lua.replace(REAL_CLOCK, TEST_CLOCK) });
    }
    await client.ping();
  });
});
afterAll(async () => {
  redis?.onApplicationShutdown();
  await server?.stop();
  await folder?.remove();
});

/** The real limiter and the model, which take every step together. */
class Lockstep {
  readonly model = new RateLimitModel();
  readonly held: Lease[] = [];
  openCalls!: OpenCalls;
  private limiter!: RateLimiter;

  constructor(
    public limits: LimitOverrides,
    private readonly seen = new Set<string>(),
  ) {
    this.replaceProcess();
  }

  async start() {
    await redis.run((client) => client.flushall());
    await this.wait(0);
    return this;
  }

  replaceProcess() {
    this.held.length = 0;
    this.openCalls = new OpenCalls(redis, new Lifecycle(log));
    this.limiter = new RateLimiter(redis, this.openCalls);
  }

  async wait(ms: number) {
    const now = (this.model.nowMs += ms);
    const clock = { seconds: Math.floor(now / 1000), microseconds: (now % 1000) * 1000 };
    await redis.run((client) => client.hset('clock', clock));
  }

  async renew() {
    await this.openCalls.renew();
    for (const { id } of this.held) this.model.leases.get(id)!.renewedAt = this.model.nowMs;
  }

  async release() {
    const lease = this.held.shift();
    if (!lease) return;
    await this.openCalls.release(lease);
    this.model.leases.delete(lease.id);
  }

  /** Keys 0 to 2 are of one organization, and 3 is of another. */
  async call(key: number, requestClass: RequestClass, onlyLooks = false) {
    const { model } = this;
    const caller = {
      organization: { id: `org_${Math.floor(key / 3)}` },
      actor: { type: 'apiKey', id: `key_${key}` },
      limits: limitsOf('free', this.limits),
    } as Caller;
    const violated = onlyLooks ? [] : model.violated(caller, requestClass);
    const standing: Awaited<ReturnType<RateLimiter['count']>> = await this.limiter[
      onlyLooks ? 'look' : 'count'
    ](caller, requestClass);
    const { lease, refusal } = standing;
    const passes = !onlyLooks && violated.length === 0;
    expect(lease !== undefined).toBe(passes && requestClass !== 'read');
    if (passes) model.record(caller, requestClass, lease?.id);
    if (lease) this.held.push(lease);

    const windows = model.windows(caller, requestClass);
    const tightest = leastLeft(windows.filter(({ span }) => span === 60_000));
    expect(standing).toMatchObject({ nowMs: model.nowMs, tightest });
    if (onlyLooks) return standing;
    expect(refusal?.violatedPolicies ?? []).toEqual(violated);
    if (passes) return standing;

    const full = model.fullWindows(caller, requestClass);
    expect(refusal).toMatchObject({
      retryAfter: model.retryAfter(caller, requestClass),
      window: full.length > 0 ? leastLeft(full) : tightest,
    });
    this.seen.add(violated.length > 1 ? 'several' : violated[0]!.replace(/^\w+-/, ''));
    if (full.some(({ used, limit }) => used > limit)) this.seen.add('past a lowered limit');
    return standing;
  }
}

function leastLeft(windows: ReturnType<RateLimitModel['windows']>) {
  const { limit, remaining, freesInMs } = windows.toSorted(
    (a, b) => a.remaining - b.remaining || b.freesInMs - a.freesInMs,
  )[0]!;
  return { limit, remaining, freesInMs };
}

const upTo = (max: number) => fc.integer({ min: 1, max });
const limits = fc
  .tuple(upTo(5), upTo(8), fc.option(fc.tuple(upTo(2), upTo(3)), { freq: 2 }), upTo(4))
  .map(([key, org, burst, concurrent]) => {
    const figures = { key, org, ...(burst && { 'key-burst': burst[0], 'org-burst': burst[1] }) };
    const named = CLASSES.flatMap((name) =>
      Object.entries(figures).map(([suffix, limit]) => [`${name}-${suffix}`, limit]),
    );
    return { ...Object.fromEntries(named), 'sign-concurrent': concurrent } as LimitOverrides;
  });
const request = { key: fc.nat(3), class: fc.constantFrom('sign', 'read', ...CLASSES) };
const edges = fc.constantFrom(1, 999, 1000, 9999, 10_000, 59_000, 59_999, 60_000);
const step = fc.oneof(
  { weight: 20, arbitrary: fc.record({ do: fc.constant('call'), ...request }) },
  { weight: 2, arbitrary: fc.record({ do: fc.constantFrom('retry', 'look'), ...request }) },
  { weight: 4, arbitrary: fc.record({ do: fc.constant('wait'), ms: fc.oneof(edges, upTo(5000)) }) },
  { weight: 4, arbitrary: fc.record({ do: fc.constantFrom('release', 'renew', 'crash') }) },
  { weight: 1, arbitrary: fc.record({ do: fc.constant('override'), limits }) },
);

it('decides and reports every request as the naive model does', async () => {
  const seen = new Set<string>();
  const history = fc.array(step, { minLength: 30, maxLength: 100, size: 'max' });
  await fc.assert(
    fc.asyncProperty(limits, history, async (first, steps) => {
      const both = await new Lockstep(first, seen).start();
      for (const each of steps) {
        if (each.do === 'call') await both.call(each.key, each.class);
        if (each.do === 'look') await both.call(each.key, each.class, true);
        if (each.do === 'wait') await both.wait(each.ms);
        if (each.do === 'release') await both.release();
        if (each.do === 'renew') await both.renew();
        if (each.do === 'crash') both.replaceProcess();
        if (each.do === 'override') both.limits = each.limits;
        if (each.do === 'retry') {
          const { refusal } = await both.call(each.key, each.class);
          if (!refusal || refusal.violatedPolicies.includes('sign-concurrent')) continue;
          await both.wait(refusal.retryAfter * 1000);
          expect((await both.call(each.key, each.class)).refusal).toBeUndefined();
          seen.add('passed after Retry-After');
        }
      }
    }),
    { seed: SEED, numRuns: RUNS },
  );
  // The run proves little unless each of these happened in it.
  expect([...seen].sort()).toEqual([
    ...['concurrent', 'key', 'key-burst', 'org', 'org-burst'],
    ...['passed after Retry-After', 'past a lowered limit', 'several'],
  ]);
});

it("does not charge a key for a request that its organization's limit refused", async () => {
  const both = await new Lockstep({ 'read-key': 2, 'read-org': 2 }).start();
  await both.call(0, 'read');
  await both.call(0, 'read');
  await both.wait(59_999);
  for (let attempt = 0; attempt < 3; attempt++) {
    expect((await both.call(1, 'read')).refusal?.violatedPolicies).toEqual(['read-org']);
  }
  await both.wait(1);
  expect((await both.call(1, 'read')).tightest.remaining).toBe(1);
});

it('tells the true wait when a window holds more than its lowered limit', async () => {
  const both = await new Lockstep({}).start();
  for (let call = 0; call < 5; call++) {
    await both.call(0, 'read');
    await both.wait(10_000);
  }
  both.limits = { 'read-key': 2 };
  expect((await both.call(0, 'read')).refusal?.retryAfter).toBe(40);
});
