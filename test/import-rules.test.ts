import { spawnSync } from 'node:child_process';
import { cp, mkdir, readdir, symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { temporaryFolder } from './support/temporary-folder.js';

const ROOT = resolve(import.meta.dirname, '..');
const OXLINT = join(ROOT, 'node_modules/oxlint/bin/oxlint');

// The project's own rules, in an empty copy of its folders.
const project = await temporaryFolder();
afterAll(() => project.remove());
beforeAll(async () => {
  await cp(join(ROOT, 'oxlint.config.js'), join(project.path, 'oxlint.config.mjs'));
  await symlink(join(ROOT, 'node_modules'), join(project.path, 'node_modules'));
  for (const tier of await readdir(join(ROOT, 'libs'))) {
    for (const name of await readdir(join(ROOT, 'libs', tier))) {
      await mkdir(join(project.path, 'libs', tier, name, 'src'), { recursive: true });
    }
  }
});

async function brokenRules(library: string, code: string, name = 'example.ts') {
  const file = `libs/${library}/src/${name}`;
  await writeFile(join(project.path, file), code);
  const args = [OXLINT, '--config', 'oxlint.config.mjs', '--format', 'json', file];
  const { stdout } = spawnSync(process.execPath, args, { cwd: project.path, encoding: 'utf8' });
  return JSON.parse(stdout).diagnostics.map(
    ({ code }: { code: string }) => /\((.*)\)/.exec(code)![1],
  );
}

it.each([
  ['6-resources/documents', '#accounts'],
  ['6-resources/documents', '@nestjs/common'],
  ['6-resources/documents', 'node:fs'],
  ['3-infrastructure/database', '#errors'],
  ['2-formats/pades', '#pdf'],
  ['1-foundations/pdf', 'node:crypto'],
])('lets %s import %s', async (library, module) => {
  expect(await brokenRules(library, `import '${module}';`)).toEqual([]);
});

it.each([
  ['up', '6-resources/documents', '#signatures'],
  ['up within infrastructure', '3-infrastructure/errors', '#database'],
  ['sideways', '6-resources/documents', '#webhooks'],
  ['sideways by a path', '6-resources/documents', '../../webhooks/src/index.js'],
  ['of an app', '7-features/signatures', '../../../../apps/api/src/start-api.js'],
  ['of the service in the SDK', 'client', '#errors'],
  ['of Nest in a pure library', '2-formats/pades', '@nestjs/common'],
  ['of a driver in a pure library', '2-formats/pades', 'pg'],
  ['of I/O in a pure library', '1-foundations/pdf', 'node:fs/promises'],
  ['of I/O without its prefix', '1-foundations/pdf', 'fs'],
])('refuses an import %s', async (_, library, module) => {
  expect(await brokenRules(library, `import '${module}';`)).toEqual(['no-restricted-imports']);
});

it('refuses fetch in a pure library', async () => {
  const code = 'export const get = fetch;';
  expect(await brokenRules('1-foundations/pdf', code)).toEqual(['no-restricted-globals']);
});

it('refuses an import cycle, even one of types', async () => {
  const lint = (name: string, code: string) => brokenRules('1-foundations/pdf', code, name);
  expect(await lint('b.ts', 'export const b = 1;')).toEqual([]);
  expect(await lint('a.ts', "import { b } from './b.js'; export type A = typeof b;")).toEqual([]);

  const cycle = "import type { A } from './a.js'; export const b = 1; export type B = A;";
  expect(await lint('b.ts', cycle)).toEqual(['no-cycle']);
});
