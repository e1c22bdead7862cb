import { randomBytes } from 'node:crypto';
import type { Env } from './command.js';
import { RoleProcess } from './role-process.js';
import { startServers } from './servers.js';
import { testPort } from './test-port.js';

export type { RoleProcess } from './role-process.js';
export { type Servers, startServers } from './servers.js';
export type Stack = Awaited<ReturnType<typeof startStack>>;

export interface StackOptions {
  apis?: number;
  workers?: number;
  /** Settings for every process, over the stack's own. */
  env?: Record<string, string>;
}

/** The service as production runs it: processes from dist/, on a Postgres and Redis of their own. */
export async function startStack(options: StackOptions = {}) {
  const servers = await startServers();
  const env = {
    DATABASE_URL: servers.postgres.url,
    REDIS_URL: servers.redis.url,
    QGW_MASTER_KEY: randomBytes(32).toString('base64'),
    QGW_ADMIN_TOKEN: randomBytes(24).toString('hex'),
    QGW_METRICS_TOKEN: randomBytes(24).toString('hex'),
    ...options.env,
  };
  const apis: RoleProcess[] = [];
  const workers: RoleProcess[] = [];

  async function start(role: 'api' | 'worker', overrides?: Env, main?: string) {
    const settings = { ...env, PORT: `${await testPort()}`, ...overrides };
    const started = new RoleProcess(role, settings, main);
    (role === 'api' ? apis : workers).push(started);
    return started.start();
  }

  const stack = {
    ...servers,
    env,
    adminToken: env.QGW_ADMIN_TOKEN,
    apis,
    workers,
    /** Starts one more, and adds it to `apis`. */
    startApi: (overrides?: Env, main?: string) => start('api', overrides, main),
    /** Starts one more, and adds it to `workers`. */
    startWorker: (overrides?: Env, main?: string) => start('worker', overrides, main),
    stop: async () => {
      await Promise.all([...apis, ...workers].map((each) => each.kill()));
      await servers.stop();
    },
  };

  const starts = await Promise.allSettled([
    ...Array.from({ length: options.apis ?? 1 }, () => stack.startApi()),
    ...Array.from({ length: options.workers ?? 1 }, () => stack.startWorker()),
  ]);
  const failure = starts.find((each) => each.status === 'rejected');
  if (failure) {
    await stack.stop();
    throw failure.reason;
  }
  return stack;
}
