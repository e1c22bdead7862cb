import { execFileSync, execSync } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import {
  afterAll,
  afterEach,
  beforeAll,
  beforeEach,
  describe,
  expect,
  it,
  onTestFinished,
} from 'vitest';
import { holdPort } from '../../apps/cli/src/servers/loopback.js';
import { Command, type Env, runCommand } from '../support/command.js';
import { MemberClient } from '../support/member-client.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { query, startServers } from '../support/servers.js';
import { temporaryFolder } from '../support/temporary-folder.js';

let folder: Awaited<ReturnType<typeof temporaryFolder>>;
let dataDir: string;
let launched: Command[];

async function newFolder() {
  folder = await temporaryFolder();
  // Spaces, too long for a Unix socket, and inside a folder that only its owner can enter.
  dataDir = join(folder.path, 'my data '.repeat(15).trim());
  launched = [];
}

async function cleanUp() {
  await Promise.all(launched.map((dev) => dev.end('SIGTERM')));
  await folder.remove();
}

const file = (name: string) => join(dataDir, name);
const lines = (name: string) => readFileSync(file(name), 'utf8').split('\n');

function launch(env?: Env) {
  const dev = new Command(['dev'], { QGW_DATA_DIR: dataDir, PORT: '0', ...env });
  launched.push(dev);
  return dev;
}

async function startDev(env?: Env) {
  const dev = launch(env);
  await dev.until(() => dev.output.includes('Quillgate is ready'));
  const sandbox = JSON.parse(readFileSync(file('sandbox.json'), 'utf8'));
  const get = (path: string) =>
    fetch(sandbox.url + path, { headers: { authorization: `Bearer ${sandbox.apiKey}` } });
  return { dev, sandbox, get };
}

function pressCtrlC(dev: Command) {
  process.kill(-dev.pid, 'SIGINT');
  return dev.exited;
}

function processes() {
  return execFileSync('ps', ['-Ao', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state!.startsWith('Z'))
    .map(([pid, parent, , ...args]) => ({ pid: +pid!, parent: +parent!, args: args.join(' ') }));
}

function descendants(pid: number, all = processes()): typeof all {
  const children = all.filter(({ parent }) => parent === pid);
  return children.flatMap((child) => [child, ...descendants(child.pid, all)]);
}

function survivors(earlier: { pid: number }[]) {
  return processes().filter(({ pid }) => earlier.some((each) => each.pid === pid));
}

describe('a running quillgate dev', () => {
  let running: Awaited<ReturnType<typeof startDev>>;
  beforeAll(async () => {
    await newFolder();
    running = await startDev();
  });
  afterAll(cleanUp);

  it('prints a link that signs its user in to the dashboard, once', async () => {
    const { dev, sandbox } = running;
    const token = /\/dashboard\/join#(\S+)/.exec(dev.output)![1];
    const browser = new MemberClient(sandbox.url);
    const use = (step: string) => browser.post(`/dashboard/api/links/${step}`, { token });
    expect((await use('inspect')).body.kind).toBe('sign-in');
    expect((await use('accept')).body.member.role).toBe('owner');
    expect((await browser.get('/v1/me')).body.organization.name).toBe('Sandbox');
    expect((await use('accept')).status).toBe(410);
  });

  it('keeps its secrets, its servers and its folder to itself', async () => {
    const { dev, get } = running;
    for (const name of ['sandbox.json', 'sandbox-state.json', 'secrets.json']) {
      expect(statSync(file(name)).mode & 0o777).toBe(0o600);
    }

    const postgresPort = lines('postgres/data/postmaster.pid')[3];
    await expect(
      query(`postgresql://quillgate:wrong@127.0.0.1:${postgresPort}/postgres`, 'SELECT 1'),
    ).rejects.toThrow('password authentication failed');
    const redis = new Redis(Number(lines('redis.pid')[1]), '127.0.0.1').on('error', () => {});
    await expect(redis.get('key').finally(() => redis.disconnect())).rejects.toThrow('NOAUTH');

    const second = await runCommand(['dev'], { QGW_DATA_DIR: dataDir, PORT: '0' });
    expect(second.code).toBe(1);
    expect(second.output).toContain(`already running on ${dataDir} (process ${dev.pid})`);
    expect(existsSync(file('sandbox.json'))).toBe(true);
    expect((await get('/v1/me')).status).toBe(200);
  });

  it('names a busy port at its next start, and leaves no sandbox.json of the earlier one', async () => {
    await running.dev.end('SIGTERM');
    const { port, server } = await holdPort();
    onTestFinished(() => void server.close());

    const { code, output } = await runCommand(['dev'], { QGW_DATA_DIR: dataDir, PORT: `${port}` });
    expect(code).toBe(1);
    expect(output).toMatch(new RegExp(`PORT.*${port}.*EADDRINUSE`));
    expect(existsSync(file('sandbox.json'))).toBe(false);
    expect(existsSync(file('postgres/data/postmaster.pid'))).toBe(false);
  });
});

describe('quillgate dev', () => {
  beforeEach(newFolder);
  afterEach(cleanUp);

  it('signs with the line that it prints, and keeps key and result over Ctrl-C', async () => {
    const { dev, sandbox } = await startDev();
    expect(dev.output.trimStart()).toMatch(/^Quillgate is ready/);
    expect(sandbox.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(Object.keys(sandbox).sort()).toEqual(['adminToken', 'apiKey', 'rootCertificate', 'url']);
    const root = new X509Certificate(sandbox.rootCertificate);
    expect(root.verify(root.publicKey)).toBe(true);

    const document = samplePdf();
    writeFileSync(join(folder.path, 'document.pdf'), document);
    const signedFile = join(folder.path, 'signed.pdf');
    const paste = (line: string) => execSync(line, { cwd: folder.path, stdio: 'pipe' }).toString();
    paste(/curl .*/.exec(dev.output)![0]);
    const signature = JSON.parse(readFileSync(join(folder.path, 'answer.json'), 'utf8'));
    await expectSoundSignature(document, readFileSync(signedFile));

    const started = descendants(dev.pid);
    expect(started.map(({ args }) => args).join()).toMatch(/postgres.*redis-server/);
    expect(await pressCtrlC(dev)).toBe(0);
    expect(survivors(started)).toEqual([]);

    const again = await startDev();
    expect(again.sandbox).toEqual({ ...sandbox, url: again.sandbox.url });
    const content = await again.get(signature.result.url);
    expect(Buffer.from(await content.arrayBuffer())).toEqual(readFileSync(signedFile));
  });

  it('leaves no process after kill -9, and comes back even if its servers were left', async () => {
    const first = await startDev();
    const started = descendants(first.dev.pid);
    await first.dev.end('SIGKILL');
    await expect.poll(() => survivors(started), { timeout: 15_000 }).toEqual([]);

    const second = await startDev();
    const orphans = descendants(second.dev.pid);
    const tethers = orphans.filter(({ args }) => args.startsWith('/bin/sh'));
    for (const { pid } of tethers) process.kill(pid, 'SIGKILL');
    await second.dev.end('SIGKILL');
    expect(survivors(orphans)).not.toEqual([]);

    const third = await startDev();
    expect(survivors(orphans)).toEqual([]);
    expect(third.sandbox.apiKey).toBe(first.sandbox.apiKey);
    expect((await third.get('/v1/me')).status).toBe(200);
  });

  it('heals a first start that was interrupted at one step after another', async () => {
    const killed = launch();
    await killed.until(() => existsSync(file(`postgres/new-${killed.pid}/PG_VERSION`)));
    await killed.end('SIGKILL');

    const interrupted = launch();
    await interrupted.until(() => existsSync(file('postgres/data/postmaster.pid')));
    const started = descendants(interrupted.pid);
    expect(await pressCtrlC(interrupted), interrupted.output).toBe(0);
    expect(survivors(started)).toEqual([]);
    expect(existsSync(file('sandbox.json'))).toBe(false);

    const { dev, sandbox } = await startDev();
    await dev.end('SIGTERM');
    // As a kill leaves it between making the credential and noting that down.
    writeFileSync(file('sandbox-state.json'), JSON.stringify({ apiKey: sandbox.apiKey }));
    const healed = await startDev();
    expect(healed.sandbox.rootCertificate).toBe(sandbox.rootCertificate);
  });

  it('uses the servers and the admin token that are set, and starts none of its own', async () => {
    const servers = await startServers();
    onTestFinished(() => servers.stop());
    const QGW_ADMIN_TOKEN = 'a'.repeat(32);
    const DATABASE_URL = await servers.createDatabase();
    const { dev, sandbox } = await startDev({
      DATABASE_URL,
      REDIS_URL: servers.redis.url,
      QGW_ADMIN_TOKEN,
    });

    expect(sandbox.adminToken).toBe(QGW_ADMIN_TOKEN);
    expect(descendants(dev.pid)).toEqual([]);
    expect(await query(DATABASE_URL, 'SELECT tier FROM organizations')).toEqual([{ tier: 'team' }]);
    expect(await dev.end('SIGTERM')).toBe(0);
  });
});
