import { execFile, execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, symlink } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { TetheredProcess } from '../../apps/cli/src/servers/tethered-process.js';
import { ApiClient } from '../support/api-client.js';
import { OFFLINE } from '../support/command.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const ROOT = resolve(import.meta.dirname, '../..');
const run = promisify(execFile);
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

let folder: Awaited<ReturnType<typeof temporaryFolder>>;
beforeAll(async () => {
  folder = await temporaryFolder();
});
afterAll(() => folder?.remove());

/** Unpacks the tarball beside its declared dependencies alone, and answers its command's path. */
async function install() {
  const pack = ['pack', '--json', '--offline', '--ignore-scripts', '--pack-destination'];
  const { stdout } = await run('npm', [...pack, folder.path], { cwd: ROOT });
  await run('tar', ['xzf', JSON.parse(stdout)[0].filename], { cwd: folder.path });
  const { dependencies, bin } = readJson(folder.path, 'package/package.json');
  for (const name of Object.keys(dependencies)) {
    const link = join(folder.path, 'node_modules', name);
    await mkdir(dirname(link), { recursive: true });
    await symlink(join(ROOT, 'node_modules', name), link);
  }
  return join(folder.path, 'package', bin.quillgate);
}

it('packs all that `dev` needs to sign visibly and to serve the dashboard', async () => {
  const dev = new TetheredProcess(process.execPath, [await install(), 'dev'], {
    cwd: folder.path,
    env: { PATH: process.env.PATH, ...OFFLINE, PORT: '0' },
    stdio: ['ignore', 'ignore', 'inherit'],
    orphanSignal: 'KILL',
  });
  onTestFinished(async () => void (await dev.end('SIGTERM')));
  const sandboxFile = join(folder.path, '.quillgate/sandbox.json');
  await vi.waitUntil(() => !dev.running || existsSync(sandboxFile), { timeout: 60_000 });
  const { url, apiKey } = readJson(sandboxFile);
  const client = new ApiClient(url, apiKey);

  const document = samplePdf();
  const appearance = { page: 1, x: 50, y: 200, width: 220, height: 60, text: 'Zoë Привет' };
  const { id } = await client.ended((await client.sign(document, { appearance })).body.id);
  const signed = await client.download(id);
  await expectSoundSignature(document, signed);
  expect(execFileSync('pdftotext', ['-', '-'], { input: signed }).toString()).toContain('Привет');

  const page = (await client.get('/dashboard')).bytes.toString();
  const assets = page.match(/\/dashboard\/assets\/[^"]+/g) ?? [];
  expect(assets.join()).toContain('.js');
  for (const path of [...assets, '/docs']) expect((await client.get(path)).status, path).toBe(200);
}, 120_000);

it('locks its packages to no registry', () => {
  const { packages } = readJson(ROOT, 'package-lock.json');
  expect(Object.keys(packages).filter((path) => packages[path].resolved)).toEqual([]);
});
