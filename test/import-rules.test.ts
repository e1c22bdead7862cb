import { spawnSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import { expect, it, onTestFinished } from 'vitest';
import { temporaryFolder } from './support/temporary-folder.js';

const ROOT = resolve(import.meta.dirname, '..');
// The project's own rules, without those that need types and so a file on disk.
const eslint = new ESLint({ cwd: ROOT, overrideConfig: tseslint.configs.disableTypeChecked });

async function brokenRules(library: string, code: string) {
  const [result] = await eslint.lintText(code, { filePath: `libs/${library}/src/example.ts` });
  return result!.messages.map(({ ruleId }) => ruleId);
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
  const folder = await temporaryFolder();
  onTestFinished(() => folder.remove());
  const write = (name: string, code: string) => writeFile(join(folder.path, name), code);
  const oxlint = join(ROOT, 'node_modules/oxlint/bin/oxlint');
  const lint = () => spawnSync(process.execPath, [oxlint, folder.path], { cwd: ROOT });

  await write('a.ts', "import { b } from './b.js'; export type A = typeof b;");
  await write('b.ts', 'export const b = 1;');
  expect(lint().status).toBe(0);

  await write('b.ts', "import type { A } from './a.js'; export const b = 1; export type B = A;");
  const { status, stdout } = lint();
  expect(stdout.toString()).toContain('no-cycle');
  expect(status).toBe(1);
});
