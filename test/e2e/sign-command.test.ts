import { execFileSync } from 'node:child_process';
import { verify } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { freePort } from '../../apps/cli/src/servers/loopback.js';
import { createTenant, operatorOf, type Tenant } from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import { expireNow } from '../support/expire-now.js';
import { expectSoundSignature, qpdfObjects } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { steeredServer } from '../support/steered-server.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const MIB = 1024 * 1024;
const JOURNAL = 'out/.quillgate-sign.jsonl';
let stack: Stack;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;
let root: string;
let tenant: Tenant;

const at = (path: string) => join(root, path);
const read = (path: string) => fs.readFileSync(at(path));
const usage = async () => (await tenant.get('/v1/usage')).body.signatures;
const envOf = () => ({ QGW_URL: tenant.url, QGW_API_KEY: tenant.secret });
const outputs = (out = 'out') =>
  fs
    .readdirSync(at(out), { recursive: true, encoding: 'utf8' })
    .filter((name) => fs.statSync(at(`${out}/${name}`)).isFile() && !name.endsWith('.jsonl'))
    .sort();

function put(path: string, content: Buffer | string = samplePdf()) {
  fs.mkdirSync(dirname(at(path)), { recursive: true });
  fs.writeFileSync(at(path), content);
  return Buffer.from(content);
}

async function sign(paths: string[], flags: string[] = [], out = 'out') {
  const args = ['sign', ...paths.map(at), '--out', at(out), '--json', ...flags];
  const { code, output } = await runCommand(args, envOf());
  const json = /^\{$.*^\}$/ms.exec(output)?.[0];
  expect(json, output).toBeDefined();
  return { code, output, ...JSON.parse(json!) };
}

beforeAll(async () => {
  [stack, folder] = await Promise.all([startStack(), temporaryFolder()]);
});
beforeEach(async () => {
  root = fs.mkdtempSync(join(folder.path, 'case-'));
  tenant = await createTenant(stack);
});
afterAll(async () => {
  await stack?.stop();
  await folder?.remove();
});

it('signs a tree with a link loop and --out inside it, and nothing on a rerun', async () => {
  const pdf = put('a.pdf');
  put('2026/März/copy.PDF', pdf);
  put('notes.txt', 'text');
  put('._a.pdf', 'a resource fork');
  fs.symlinkSync(root, at('2026/loop'));
  expect(await sign(['.', 'a.pdf'])).toMatchObject({ code: 0, signed: 2, ignored: 2 });
  expect(outputs()).toEqual(['2026/März/copy.PDF', 'a.pdf']);
  await expectSoundSignature(pdf, read('out/2026/März/copy.PDF'));

  // As a shell's `**/*.pdf` would now name it.
  expect(await sign(['.', 'out/a.pdf'])).toMatchObject({ code: 0, signed: 0, alreadySigned: 2 });
  expect(await usage()).toBe(2);
});

it('names each failure with its cause, and signs the rest', async () => {
  put('in/good.pdf');
  put('in/empty.pdf', '');
  put('in/text\x1b[2J.pdf', 'text');
  put('in/huge.pdf');
  fs.truncateSync(at('in/huge.pdf'), 256 * MIB + 1);
  fs.symlinkSync(at('nowhere'), at('in/dangling.pdf'));
  execFileSync('mkfifo', [at('in/pipe.pdf')]);
  const args = ['sign', at('in'), at('missing.pdf'), '--out', at('out')];
  const { code, output } = await runCommand(args, envOf());
  expect(code).toBe(1);
  for (const line of [
    /empty\.pdf: The file is empty/,
    /text\\x1b\[2J\.pdf: .*not-a-pdf/,
    /huge\.pdf: .*256 MiB/,
    /dangling\.pdf: .*no such file/,
    /missing\.pdf: .*no such file/,
    /pipe\.pdf: .*not a regular file/,
    /^1 signed, 6 failed\.$/m,
  ]) {
    expect(output).toMatch(line);
  }
  expect(output).not.toContain('\x1b');
  expect(outputs()).toEqual(['good.pdf']);
});

it('signs again for a changed input, option, default template or default credential', async () => {
  put('in/a.pdf');
  put('in/b.pdf');
  await sign(['in']);
  const changed = put('in/a.pdf');
  expect(await sign(['in'], ['--level', 'B', '--priority', 'bulk'])).toMatchObject({ signed: 1 });
  await expectSoundSignature(changed, read('out/a.pdf'));

  expect(await sign(['in/a.pdf'], ['--reason', 'Approved'])).toMatchObject({ signed: 1 });
  expect(JSON.stringify(await qpdfObjects(read('out/a.pdf')))).toContain('Approved');
  const template = await tenant.create('/v1/templates', { name: 'Seal', location: 'Oslo' });
  await tenant.patch('/v1/settings', { defaultTemplateId: template.id });
  expect(await sign(['in/b.pdf'])).toMatchObject({ signed: 1 });
  const credential = await tenant.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
  await tenant.patch('/v1/settings', { defaultCredentialId: credential.id });
  expect(await sign(['in/b.pdf'])).toMatchObject({ signed: 1 });
  expect(await usage()).toBe(6);
});

it('mends outputs without signing, unless the service has erased the file', async () => {
  const names = ['a.pdf', 'b.pdf', 'c.pdf'];
  const [, , pdf] = names.map((name) => put(`in/${name}`));
  const first = await sign(['in']);
  const before = names.map((name) => read(`out/${name}`));

  fs.truncateSync(at('out/a.pdf'), 100);
  fs.appendFileSync(at(JOURNAL), '\n{"output":"b.p');
  put('out/.quillgate-sign.1.part');
  expect(await sign(['in'])).toMatchObject({ code: 0, signed: 1, alreadySigned: 2 });
  fs.rmSync(at(JOURNAL));
  expect(await sign(['in'])).toMatchObject({ code: 0, alreadySigned: 3 });
  expect(outputs().map((name) => read(`out/${name}`))).toEqual(before);
  expect(await usage()).toBe(3);

  const { signatureId } = first.files.find(({ input }: any) => input.endsWith('c.pdf'));
  await tenant.delete(`/v1/signatures/${signatureId}`);
  for (let round = 0; round < 2; round++) {
    fs.rmSync(at('out/c.pdf'));
    const report = await sign(['in']);
    expect(report).toMatchObject({ code: 0, signed: 1 });
    expect(report.files.at(-1)).toMatchObject({ status: 'signed', erasedSignatureId: signatureId });
  }
  await expectSoundSignature(pdf!, read('out/c.pdf'));
  expect(await usage()).toBe(4);
});

it('overwrites no input by any link, and a stranger only with --overwrite', async () => {
  const names = ['same.pdf', 'soft.pdf', 'hard.pdf', 'target.pdf', 'sub/deep.pdf'];
  put('out/same.pdf');
  put('out/target.pdf');
  for (const name of ['soft.pdf', 'hard.pdf', 'sub/deep.pdf', 'other.pdf']) put(`in/${name}`);
  fs.symlinkSync(at('in/soft.pdf'), at('out/soft.pdf'));
  fs.linkSync(at('in/hard.pdf'), at('out/hard.pdf'));
  fs.symlinkSync(at('out/target.pdf'), at('in/target.pdf'));
  fs.symlinkSync(at('in/sub'), at('out/sub'));
  const stranger = put('out/other.pdf');
  const before = names.map((name) => read(`out/${name}`));

  expect(await sign(['in', 'out/same.pdf'])).toMatchObject({ code: 1, failed: 6 });
  expect(read('out/other.pdf')).toEqual(stranger);
  const forced = await sign(['in', 'out/same.pdf'], ['--overwrite']);
  expect(forced).toMatchObject({ code: 1, signed: 1, failed: 5 });
  expect(forced.output).toMatch(/same\.pdf: Its output would overwrite an input/);
  expect(names.map((name) => read(`out/${name}`))).toEqual(before);
  expect(await usage()).toBe(1);
});

it('keeps an output that someone has since added to, and replaces an older one of its own', async () => {
  put('in/a.pdf');
  await sign(['in']);
  const older = read('out/a.pdf');
  const edited = put('out/a.pdf', Buffer.concat([older, Buffer.from('% A later revision\n')]));
  const refused = await sign(['in']);
  expect(refused).toMatchObject({ code: 1, failed: 1 });
  expect(refused.output).toContain('was changed after this command wrote it');
  expect(read('out/a.pdf')).toEqual(edited);

  const changed = put('in/a.pdf');
  expect(await sign(['in'], ['--overwrite'])).toMatchObject({ code: 0, signed: 1 });
  // As a kill between the record and the rename leaves it.
  put('out/a.pdf', older);
  expect(await sign(['in'])).toMatchObject({ code: 0, signed: 1 });
  expect(read('out/a.pdf').indexOf(changed)).toBe(0);
  expect(await usage()).toBe(2);
});

it('keeps same-named files apart, under names that later runs keep', async () => {
  const inputs = ['a/x.pdf', 'b/X.pdf', 'p/c/y.pdf', 'q/c/y.pdf', 'a/z.pdf', 'b/z.pdf'];
  for (const input of inputs) put(input);
  const namesOf = ({ files }: any) =>
    Object.fromEntries(files.map((file: any) => [file.input, file.output]));
  const first = namesOf(await sign(inputs.slice(0, 5)));
  const second = namesOf(await sign(inputs.toReversed()));
  expect(second).toMatchObject(first);
  expect(outputs()).toEqual([
    'a/x.pdf',
    'b/X.pdf',
    'b/z.pdf',
    expect.stringMatching(/^c-\w+\/y\.pdf$/),
    expect.stringMatching(/^c-\w+\/y\.pdf$/),
    'z.pdf',
  ]);
  for (const input of inputs) {
    expect(fs.readFileSync(second[at(input)]).indexOf(read(input))).toBe(0);
  }
  expect(await usage()).toBe(6);
});

it('puts detached signatures beside any files, and does not sign those in turn', async () => {
  const data = put('in/data.csv', 'a,b\n');
  expect(await sign(['in'], ['--format', 'raw'], 'in')).toMatchObject({ code: 0, signed: 1 });
  const [certificate] = tenant.credential.certificates;
  expect(verify('sha256', data, certificate, read('in/data.csv.sig'))).toBe(true);
  expect(await sign(['in'], ['--format', 'raw'], 'in')).toMatchObject({ code: 0, signed: 0 });
});

it("stays within the organization's batch size and backlog, as bulk for a day", async () => {
  tenant = await createTenant(stack, { limits: { 'batch-size': 8, 'bulk-backlog': 16 } });
  for (let index = 0; index < 21; index++) put(`in/${index}.pdf`);
  const { url, seen } = await steeredServer(tenant.url);
  expect(await sign(['in'], ['--url', url])).toMatchObject({ code: 0, signed: 21 });
  expect(seen.filter(({ status }) => status! >= 400)).toEqual([]);
  const [{ priority, createdAt, expiresAt }] = (await tenant.get('/v1/signatures')).body.data;
  expect([priority, Date.parse(expiresAt) - Date.parse(createdAt)]).toEqual(['bulk', 86_400_000]);
});

it('retries what expired, without another upload', async () => {
  const original = put('in/a.pdf');
  put('in/b.pdf');
  const { url, seen } = await steeredServer(tenant.url);
  await operatorOf(stack).post('/admin/v1/signers/software/pause');
  const run = sign(['in'], ['--url', url]);
  const list = async () => (await tenant.get('/v1/signatures')).body.data;
  try {
    await expect.poll(list, { timeout: 30_000 }).toHaveLength(2);
    await expireNow(stack, [(await list())[1].id]);
  } finally {
    await operatorOf(stack).post('/admin/v1/signers/software/resume');
  }
  expect(await run).toMatchObject({ code: 0, signed: 2 });
  await expectSoundSignature(original, read('out/a.pdf'));
  expect(seen.filter((each) => each.url === '/v1/signature-batches')).toHaveLength(1);
});

it("splits a batch that is past a proxy's size limit", async () => {
  for (const size of [1000, 2000, 300_000]) put(`in/${size}.pdf`, samplePdf({ size }));
  const { url } = await steeredServer(tenant.url, ({ request, answer, pass }) =>
    Number(request.headers['content-length']) > 100_000 ? answer(413) : pass(),
  );
  expect(await sign(['in'], ['--url', url])).toMatchObject({ code: 1, signed: 2, failed: 1 });
});

it('fails a file that changes during its upload alone, and signs it on a rerun', async () => {
  put('in/a.pdf', samplePdf({ size: 2 * MIB }));
  put('in/b.pdf', samplePdf({ size: 30 * MIB }));
  let changed: Buffer | undefined;
  const { url } = await steeredServer(tenant.url, ({ request, pass }) => {
    if (request.method === 'POST') changed ??= put('in/b.pdf');
    pass();
  });
  const first = await sign(['in'], ['--url', url]);
  expect(first).toMatchObject({ code: 1, signed: 1, failed: 1 });
  expect(first.output).toContain('b.pdf was changed');
  expect(await sign(['in'])).toMatchObject({ code: 0, signed: 1, alreadySigned: 1 });
  await expectSoundSignature(changed!, read('out/b.pdf'));
  expect(await usage()).toBe(2);
});

it('signs files of 60 MiB without holding them in memory', async () => {
  put(
    'peak.cjs',
    `let peak = 0;
    setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 5).unref();
    process.on('exit', () => console.log('Peak', peak));`,
  );
  async function peakOf(...args: string[]) {
    const env = { ...envOf(), NODE_OPTIONS: `--require ${JSON.stringify(at('peak.cjs'))}` };
    const { output } = await runCommand(args, env);
    return { output, mib: Number(/^Peak (\d+)$/m.exec(output)![1]) / MIB };
  }
  put('small.pdf');
  const names = ['a.pdf', 'b.pdf', 'c.pdf'];
  for (const name of names) put(`in/${name}`, samplePdf({ size: 60 * MIB }));

  const small = await peakOf('sign', at('small.pdf'), '--out', at('small'));
  const signing = await peakOf('sign', at('in'), '--out', at('out'));
  expect(signing.output).toContain('3 signed, 0 failed.');
  // Node collects spent buffers only after about 64 MiB of them.
  expect(signing.mib - small.mib).toBeLessThan(100);
  const verified = await runCommand(['verify', '--json', at('out/c.pdf')], envOf());
  expect(verified.output).toContain('"intact": true');
}, 120_000);

it('stops at a full storage quota, says so, and goes on once there is room', async () => {
  tenant = await createTenant(stack, { limits: { 'storage-bytes': 100 } });
  put('in/a.pdf');
  const { url, seen } = await steeredServer(tenant.url);
  expect(await sign(['in'], ['--url', url])).toMatchObject({
    code: 1,
    remaining: 1,
    stopped: { code: 9014, message: expect.stringContaining('storage-bytes quota of 100 bytes') },
  });
  expect(seen.filter(({ status }) => status === 403)).toHaveLength(1);
  await operatorOf(stack).patch(`/admin/v1/organizations/${tenant.organizationId}`, {
    limits: null,
  });
  expect(await sign(['in'])).toMatchObject({ code: 0, signed: 1 });
});

it('stops with one message where no file could pass', async () => {
  put('in/a.pdf');
  expect(await sign(['in'], ['--level', 'Z'])).toMatchObject({
    code: 1,
    remaining: 1,
    stopped: { code: 9001, message: expect.stringContaining('level') },
  });
  const url = `http://127.0.0.1:${await freePort()}`;
  expect(await runCommand(['sign', at('in'), '--out', at('out'), '--url', url], envOf())).toEqual({
    code: 1,
    output: `${url} did not answer (ECONNREFUSED).\n`,
  });
});
