import { execFile } from 'node:child_process';
import { mkdir, rm, symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { temporaryFolder } from '../support/temporary-folder.js';

const ROOT = resolve(import.meta.dirname, '../..');
let folder: Awaited<ReturnType<typeof temporaryFolder>>;
let packed: string[];

const run = (program: string, args: string[], cwd = folder.path) =>
  promisify(execFile)(program, args, { cwd }).then(
    ({ stdout }) => stdout,
    (error) => `${error.stdout}${error.stderr}`,
  );

// The packed package, with only the SDK's own dependency beside it and no other library in it.
beforeAll(async () => {
  folder = await temporaryFolder();
  const modules = join(folder.path, 'node_modules');
  const installed = join(modules, 'quillgate');
  await mkdir(installed, { recursive: true });
  const pack = [
    'pack',
    '--json',
    '--offline',
    '--ignore-scripts',
    '--pack-destination',
    folder.path,
  ];
  const [{ filename, files }] = JSON.parse(await run('npm', pack, ROOT));
  packed = files.map(({ path }: any) => path);
  await run('tar', ['xzf', filename, '-C', installed, '--strip-components=1']);
  await rm(join(installed, 'dist/apps'), { recursive: true });
  for (const name of ['standardwebhooks', '@types']) {
    await symlink(join(ROOT, 'node_modules', name), join(modules, name));
  }
});
afterAll(() => folder?.remove());

it('packs what the service needs to run, and no sources', () => {
  expect(packed).toEqual(
    expect.arrayContaining([
      'dist/apps/cli/src/main.js',
      'libs/7-features/signatures/sql/admit.sql',
      'prisma/migrations/0001_account_tables/migration.sql',
    ]),
  );
  expect(packed.filter((path) => /^(apps|libs|test)\/.*(?<!\.sql)$/.test(path))).toEqual([]);
});

it('loads by both names, and by require, without Nest or the other libraries', async () => {
  const script = `const [a, b] = [require('quillgate'), import('quillgate/client')];
    b.then(({ Quillgate }) => console.log(Quillgate === a.Quillgate, typeof a.verifyWebhook));`;
  expect(await run(process.execPath, ['-e', script])).toBe('true function\n');
});

it('has types that accept right use and refuse wrong use', async () => {
  await writeFile(
    join(folder.path, 'use.mts'),
    `import { Quillgate, type Signature } from 'quillgate';
    import { verifyWebhook } from 'quillgate/client';
    const client = new Quillgate();
    const { content } = await client.sign(new Blob([]), { level: 'B', signal: AbortSignal.abort() });
    content.toString('base64');
    for await (const each of client.signatures.list({ status: 'DONE' })) each satisfies Signature;
    (await client.apiKeys.create({ name: 'a' })).secret satisfies string;
    const event = verifyWebhook('', {}, '');
    if (event.type === 'signature_batch.completed') event.data.total satisfies number;
    // @ts-expect-error
    await client.sign(content, { level: 'Z' });
    // @ts-expect-error
    await client.templates.create({});
    // @ts-expect-error
    (await client.me()).nothing;
    `,
  );
  const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
  const flags = '--noEmit --strict --module nodenext --lib es2023 --types node'.split(' ');
  expect(await run(process.execPath, [tsc, ...flags, 'use.mts'])).toBe('');
});
