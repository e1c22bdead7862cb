import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { ASYNC, createTenant, form, operatorOf, type Tenant } from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const PATIENCE = { timeout: 20_000 };
const SCAN = samplePdf({ size: 300_000 });
const LARGE = samplePdf({ size: 2_500_000 });

let scratch: Awaited<ReturnType<typeof temporaryFolder>>;
let folder: string;
let stack: Stack;
let tenant: Tenant;
let inPostgres: string;

const upload = async (file: Buffer): Promise<string> =>
  (await tenant.create('/v1/documents', form({ file: new File([file], 'a.pdf') }))).id;
const files = () =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.includes('blob_'))
    .map((name) => join(folder, name));
const signer = (verb: string) => operatorOf(stack).post(`/admin/v1/signers/software/${verb}`);

async function expectSigns(id: string, file: Buffer) {
  const { body } = await tenant.post('/v1/signatures', { document: { id } });
  await tenant.ended(body.id);
  await expectSoundSignature(file, await tenant.download(body.id));
  return body.id as string;
}

beforeAll(async () => {
  scratch = await temporaryFolder();
  folder = join(scratch.path, 'content');
  stack = await startStack({ workers: 0 });
  tenant = await createTenant(stack);
  inPostgres = await upload(LARGE);
  await stack.apis.pop()!.kill();
  const env = { QGW_CONTENT_DIR: folder };
  const [api] = await Promise.all([stack.startApi(env), stack.startWorker(env)]);
  Object.assign(tenant, { url: api.url });
});
afterAll(async () => {
  await stack?.stop();
  await scratch?.remove();
});

it('still reads what Postgres held before, and erases that too', async () => {
  await tenant.delete(`/v1/signatures/${await expectSigns(inPostgres, LARGE)}`);
  await tenant.delete(`/v1/documents/${inPostgres}`);
  await expect.poll(() => stack.sql('SELECT FROM content_segments'), PATIENCE).toEqual([]);
  expect(files()).toEqual([]);
});

it('keeps a large container in the folder, and erases it from there', async () => {
  const before = files();
  const { body } = await tenant.sign(LARGE, { format: 'asice' });
  const container = await tenant.download(body.id);
  expect(createHash('sha256').update(container).digest('hex')).toBe(body.result.sha256);
  expect(container.includes(LARGE)).toBe(true);
  const row =
    'SELECT store FROM blobs b JOIN signatures s ON b.id = result_blob_id WHERE s.id = $1';
  expect(await stack.sql(row, [body.id])).toEqual([{ store: 'folder' }]);
  await tenant.delete(`/v1/signatures/${body.id}`);
  await expect.poll(files, PATIENCE).toEqual(before);
});

it('keeps a small document in Postgres', async () => {
  const pdf = samplePdf({ size: 250_000 });
  await expectSigns(await upload(pdf), pdf);
  await expectSoundSignature(pdf, await tenant.download((await tenant.sign(pdf)).body.id));
  expect(files()).toEqual([]);
});

it.each([
  ['scanned', SCAN],
  ['large', LARGE],
])('keeps a %s document as one private, encrypted file until it is erased', async (_, pdf) => {
  const id = await upload(pdf);
  const [file, ...others] = files();
  expect(others).toEqual([]);
  expect(statSync(file!).mode & 0o777).toBe(0o600);
  expect(readFileSync(file!).includes('/Catalog')).toBe(false);
  expect((await tenant.get(`/v1/documents/${id}/content`)).bytes.equals(pdf)).toBe(true);

  const signatureId = await expectSigns(id, pdf);
  await tenant.delete(`/v1/documents/${id}`);
  expect((await tenant.download(signatureId)).subarray(0, pdf.length).equals(pdf)).toBe(true);
  await tenant.delete(`/v1/signatures/${signatureId}`);
  await expect.poll(files, PATIENCE).toEqual([]);
});

it.each([
  ['all', LARGE.length],
  ['the start', 43_000_000],
])('answers a POST with its signed file, of which it has kept %s in memory', async (_, size) => {
  const pdf = samplePdf({ size });
  const body = form({ file: new File([pdf], 'a.pdf') });
  const { bytes } = await tenant.post('/v1/signatures', body, { Accept: 'application/pdf' });
  const [{ id, result }] = (await tenant.get('/v1/signatures?limit=1')).body.data;
  expect(bytes.subarray(0, pdf.length).equals(pdf)).toBe(true);
  expect(createHash('sha256').update(bytes).digest('hex')).toBe(result.sha256);
  await tenant.delete(`/v1/signatures/${id}`);
  await expect.poll(files, PATIENCE).toEqual([]);
});

it('answers 410 for a file that the folder has lost, and logs it', async () => {
  const id = await upload(SCAN);
  rmSync(files()[0]!);
  expect((await tenant.get(`/v1/documents/${id}/content`)).status).toBe(410);
  await expect.poll(() => stack.apis[0]!.logs()).toContain('the folder has lost an object');
});

it('takes a folder that is away for an outage: nothing is created, and nothing fails', async () => {
  const pdf = SCAN;
  await signer('pause');
  const { id } = (await tenant.sign(pdf, {}, ASYNC)).body;
  renameSync(folder, `${folder}-away`);
  try {
    const { status, body } = await tenant.sign(pdf);
    expect([status, body.details]).toEqual([503, { reason: 'storage' }]);
    await signer('resume');
    await expect.poll(() => stack.workers[0]!.logs(), PATIENCE).toContain('folder cannot be used');
    expect((await tenant.get(`/v1/signatures/${id}`)).body.status).toBe('WAIT_SIGN');
  } finally {
    renameSync(`${folder}-away`, folder);
  }
  await tenant.ended(id);
  await expectSoundSignature(pdf, await tenant.download(id));
});

it('stops a start without the folder, or with one that the others do not share', async () => {
  const other = await temporaryFolder();
  onTestFinished(() => other.remove());
  const starts = await Promise.all(
    [undefined, other.path].map((QGW_CONTENT_DIR) =>
      runCommand(['worker'], { ...stack.env, PORT: '0', QGW_CONTENT_DIR }),
    ),
  );
  expect(starts).toEqual([
    { code: 1, output: expect.stringContaining('QGW_CONTENT_DIR: is required') },
    { code: 1, output: expect.stringContaining("is not this installation's content folder") },
  ]);
});
