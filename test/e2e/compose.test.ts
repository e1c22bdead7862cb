import { execFile, execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { freePort, LOOPBACK } from '../../apps/cli/src/servers/loopback.js';
import { PrivatePostgres } from '../../apps/cli/src/servers/private-postgres.js';
import { TetheredProcess } from '../../apps/cli/src/servers/tethered-process.js';
import { ApiClient } from '../support/api-client.js';
import { Command, runCommand } from '../support/command.js';
import { composeMissing, composeServices } from '../support/compose-file.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { query } from '../support/servers.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const SECRETS = ['POSTGRES_PASSWORD', 'REDIS_PASSWORD', 'QGW_MASTER_KEY', 'QGW_ADMIN_TOKEN'];

let folder: Awaited<ReturnType<typeof temporaryFolder>>;
let dotEnv: string;

// The .env that the manual's own lines write.
beforeAll(async () => {
  folder = await temporaryFolder();
  const manual = readFileSync(new URL('../../docs/operator/deploying.md', import.meta.url), 'utf8');
  execSync(/```sh\n(.*?)\ndocker compose up/s.exec(manual)![1]!, { cwd: folder.path });
  dotEnv = readFileSync(join(folder.path, '.env'), 'utf8');
});
afterAll(() => folder?.remove());

/** Gives each container's name and port a place on loopback. Nothing else is changed. */
async function onLoopback(services: Record<string, any>) {
  const ports: Record<string, number> = {};
  for (const port of [5432, 6379, 8080, 8081]) ports[port] = await freePort();
  const text = JSON.stringify(services)
    .replace(/(?<=@)(postgres|redis)(?=:)|0\.0\.0\.0/g, LOOPBACK)
    .replace(/(?<=[":= ])(5432|6379|8080|8081)\b/g, (port) => `${ports[port]}`);
  return { services: JSON.parse(text), ports };
}

function isHealthy({ healthcheck, environment }: any) {
  const [, program, ...args] = healthcheck.test;
  const env = { PATH: process.env.PATH, ...environment };
  return promisify(execFile)(program, args, { env }).then(
    () => true,
    () => false,
  );
}

const untilHealthy = (service: any) =>
  vi.waitUntil(() => isHealthy(service), { timeout: 60_000, interval: 500 });

describe.skipIf(composeMissing)('docker-compose.yml', () => {
  it.each(SECRETS)('is refused without %s, by name', async (name) => {
    const without = dotEnv.replace(new RegExp(`^${name}=.*`, 'm'), '');
    await expect(composeServices(folder.path, without)).rejects.toThrow(
      `required variable ${name} is missing`,
    );
  });

  it('publishes the API alone, on loopback, and gives open calls time to end', async () => {
    const services = await composeServices(folder.path, dotEnv);
    expect(Object.keys(services).filter((name) => services[name].ports)).toEqual(['api']);
    expect(services.api.ports).toMatchObject([{ host_ip: LOOPBACK, target: 8080 }]);
    for (const role of [services.api, services.worker]) {
      expect(role.stop_grace_period).toBe('1m15s');
      expect(role.depends_on.migrate.condition).toBe('service_completed_successfully');
    }
  });

  it('hands any further setting to both roles, and scales the workers', async () => {
    const signers = '[{"name":"software","capacity":8}]';
    const more = `${dotEnv}QGW_SIGNERS='${signers}'\nQGW_WORKERS=5\n`;
    const { api, worker } = await composeServices(folder.path, more);
    expect([api, worker].map((role) => role.environment.QGW_SIGNERS)).toEqual([signers, signers]);
    expect(worker.deploy.replicas).toBe(5);
  });

  it('signs a PDF when its commands run as processes, with health checks that tell', async () => {
    const { services, ports } = await onLoopback(await composeServices(folder.path, dotEnv));
    const { postgres, redis, migrate, api, worker } = services;
    const health = (...all: any[]) => Promise.all(all.map(isHealthy));
    expect(await health(postgres, redis, api, worker)).toEqual([false, false, false, false]);

    // In place of the image's set-up: a server with the same user, password, database and flags.
    const { POSTGRES_PASSWORD: password, POSTGRES_DB: name } = postgres.environment;
    const database = new PrivatePostgres({ folder: folder.path, port: ports[5432]!, password });
    onTestFinished(() => database.crash());
    await database.start();
    expect(new URL(database.url).username).toBe(postgres.environment.POSTGRES_USER);
    await query(database.url, `CREATE DATABASE ${name}`);
    for (const flag of postgres.command.slice(1)) {
      const [setting, value] = flag.slice(2).split('=');
      expect(await query(database.url, `SHOW ${setting}`)).toEqual([{ [setting]: value }]);
    }

    const [program, ...flags] = redis.command;
    const listen = ['--bind', LOOPBACK, '--port', `${ports[6379]}`];
    const options = { cwd: folder.path, stdio: 'ignore', orphanSignal: 'KILL' } as const;
    const cache = new TetheredProcess(program, [...flags, ...listen], options);
    onTestFinished(async () => void (await cache.end('SIGKILL')));
    await Promise.all([postgres, redis].map(untilHealthy));
    expect(await isHealthy({ ...redis, environment: {} })).toBe(false);
    const client = new Redis(api.environment.REDIS_URL);
    expect(await client.info('memory').finally(() => client.disconnect())).toContain('noeviction');

    expect(await runCommand(migrate.command, migrate.environment)).toMatchObject({ code: 0 });
    const roles = [api, worker].map(({ command, environment }) => {
      const role = new Command(command, environment);
      onTestFinished(async () => void (await role.end('SIGKILL')));
      return role;
    });
    await Promise.all([api, worker].map(untilHealthy));

    const create = ['admin', 'organizations', 'create', 'Accounts payable', '--tier', 'team'];
    const { apiKey } = JSON.parse((await runCommand(create, api.environment)).output);
    const tenant = new ApiClient(`http://${LOOPBACK}:${api.ports[0].target}`, apiKey.secret);
    await tenant.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
    const document = samplePdf();
    const { id } = await tenant.ended((await tenant.sign(document)).body.id);
    await expectSoundSignature(document, await tenant.download(id));

    await cache.end('SIGTERM');
    // Without Redis the API still serves reads, so it stays in a proxy's rotation.
    await expect
      .poll(async () => (await tenant.get('/readyz')).status, { timeout: 15_000 })
      .toBe(503);
    await expect.poll(() => health(api, worker), { timeout: 15_000 }).toEqual([true, false]);
    expect(roles.map(({ running }) => running)).toEqual([true, true]);
  }, 120_000);
});
