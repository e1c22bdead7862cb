import { createHash, randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { ASYNC, createTenant, form, operatorOf, type Tenant } from '../support/api-client.js';
import { lockWaiters, whileLocked } from '../support/held-lock.js';
import { begin } from '../support/raw-request.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';

const MIB = 2 ** 20;
const FORM = 'multipart/form-data; boundary=b';
const FILE_START = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n';
const FORM_END = '\r\n--b--\r\n';
const pdf = samplePdf({ size: 3 * MIB });
const content = pdf.toString('base64');

let stack: Stack;
let tenant: Tenant;

beforeAll(async () => {
  stack = await startStack();
  tenant = await createTenant(stack);
});
afterAll(() => stack.stop());

const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

/** Sends a body in pieces, so that this process need not hold it, and returns the answer. */
async function post(path: string, type: string, pieces: (string | Buffer)[]) {
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  const headers = { 'Content-Type': type, 'Content-Length': length, ...ASYNC };
  const { socket, send, next } = begin(tenant, headers, `POST ${path}`);
  for (const piece of pieces) await send(piece);
  return next().finally(() => socket.destroy());
}

const expectNothingLoose = () =>
  vi.waitFor(async () => {
    const loose = await stack.sql(
      `SELECT id FROM loose_objects
       UNION SELECT blob_id FROM content_segments WHERE blob_id NOT IN (SELECT id FROM blobs)`,
    );
    expect(loose).toEqual([]);
  }, 20_000);

// First, while the process has yet to grow.
describe.runIf(process.platform === 'linux')("the API's memory", () => {
  const random = randomBytes(3 * MIB);
  const text = Buffer.from(random.toString('base64'));
  const times = (count: number, piece: Buffer) => Array<Buffer>(count).fill(piece);

  async function growthDuring(work: () => Promise<void>) {
    const folder = `/proc/${stack.apis[0]!.pid}`;
    const peak = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`${folder}/status`, 'utf8'))![1]);
    // This resets the peak.
    writeFileSync(`${folder}/clear_refs`, '5');
    const before = peak();
    await work();
    return (peak() - before) * 1024;
  }

  beforeAll(() => operatorOf(stack).post('/admin/v1/signers/software/pause'));
  afterAll(() => operatorOf(stack).post('/admin/v1/signers/software/resume'));

  it('grows little under eight signatures of 60 MiB at once', async () => {
    const growth = await growthDuring(async () => {
      const answers = Array.from({ length: 8 }, (_, index) =>
        index % 2 === 0
          ? post('/v1/signatures', FORM, [FILE_START, ...times(20, random), FORM_END])
          : post('/v1/signatures', 'application/json', [
              '{"document":{"content":"',
              ...times(20, text),
              '"}}',
            ]),
      );
      for (const answer of await Promise.all(answers)) expect(answer).toContain('HTTP/1.1 202');
    });
    expect(growth).toBeLessThan(150 * MIB);
  }, 120_000);

  it('does not hold a document of 256 MiB, and refuses one byte more', async () => {
    const largest = times(256, random.subarray(0, MIB));
    const growth = await growthDuring(async () => {
      const accepted = await post('/v1/documents', FORM, [FILE_START, ...largest, FORM_END]);
      expect(accepted).toContain(`"size":${256 * MIB}`);
      const refused = await post('/v1/documents', FORM, [FILE_START, ...largest, 'x', FORM_END]);
      expect(refused).toMatch(/^HTTP\/1.1 413.*"code":9007.*256 MiB/s);
    });
    expect(growth).toBeLessThan(150 * MIB);
    await expectNothingLoose();
  }, 120_000);
});

it('signs and verifies a document in any spelling of JSON', async () => {
  const wrapped = JSON.stringify(
    `data:application/pdf;base64,${content.replace(/.{76}/g, '$&\r\n')}`,
  );
  const body = `{"document":{"content":"${content}AAAA","\\u0063ontent":${wrapped.replaceAll('/', '\\/')},"name":"ü"}}`;
  const { id, document } = (await tenant.post('/v1/signatures', body)).body;
  expect(document).toMatchObject({ name: 'ü', size: pdf.length, sha256: sha256(pdf) });
  await tenant.ended(id);
  const signed = await tenant.download(id);
  expect(signed.subarray(0, pdf.length).equals(pdf)).toBe(true);

  const report = await tenant.post('/v1/verifications', {
    document: { content: signed.toString('base64url') },
  });
  expect(report.body.signatures).toMatchObject([{ intact: true, coversWholeDocument: true }]);
  expect(report.body.document.sha256).toBe(sha256(signed));
  await expectNothingLoose();
});

it('keeps the order of a batch whose files are partly held and partly stored', async () => {
  const files = Array.from({ length: 12 }, (_, index) =>
    samplePdf({ size: 600_000 + 1000 * index }),
  );
  const sent = form({ file: files.map((file) => new File([file], 'a.pdf')) });
  const { signatureIds } = (await tenant.post('/v1/signature-batches', sent)).body;
  for (const [index, file] of files.entries()) {
    expect((await tenant.ended(signatureIds[index])).document.sha256).toBe(sha256(file));
    const signed = await tenant.download(signatureIds[index]);
    expect(signed.subarray(0, file.length).equals(file)).toBe(true);
  }
});

it('stores nothing of a digest-only document, a replay, a reused reference or a refusal', async () => {
  const client = await createTenant(stack);
  const full = await createTenant(stack, { limits: { 'storage-bytes': MIB } });
  const request = { document: { content, reference: 'a' } };
  const key = { 'Idempotency-Key': 'one' };
  const { id } = (await client.post('/v1/signatures', request, key)).body;
  await client.ended(id);

  const replay = await client.post('/v1/signatures', request, key);
  expect(replay.headers.get('idempotent-replayed')).toBe('true');
  const asForm = form({ file: new File([pdf], 'a'), reference: 'a' });
  expect((await client.post('/v1/signatures', asForm)).body.id).toBe(id);
  await client.ended((await client.sign(pdf, { format: 'cades' })).body.id);
  expect((await full.sign(pdf)).status).toBe(403);
  const start = `{"documents":[{"content":"${content}"},{"content":"${content}`;
  for (const [end, message] of [
    ['!"}]}', 'documents.1.content must be base64'],
    ['\n"}]}', `not valid JSON at position ${start.length}`],
    ['"}],"colour":1}', 'colour is not a known field'],
    [`"}],"reason":"${'a'.repeat(8 * MIB)}"}`, 'apart from its documents is 8 MiB'],
  ]) {
    expect((await client.post('/v1/signature-batches', start + end)).body.message).toContain(
      message,
    );
  }
  const cutShort = begin(client, { 'Content-Length': 20 * MIB });
  await cutShort.send(`{"content":"${content}`);
  await expect
    .poll(() => stack.sql('SELECT FROM loose_objects'), { timeout: 20_000 })
    .not.toEqual([]);
  cutShort.socket.destroy();

  await expectNothingLoose();
  expect((await client.get('/v1/me')).body.storageBytes).toBeLessThan(pdf.length + MIB);
});

it('admits scans that come at once in shared commits, and stores nothing of their repeats', async () => {
  const client = await createTenant(stack);
  const scans = Array.from({ length: 6 }, () => samplePdf({ size: 400_000 }));
  const signAll = () =>
    scans.map((scan, index) =>
      client.post(
        '/v1/signatures',
        form({ file: new File([new Uint8Array(scan)], 'a'), reference: `${index}` }),
      ),
    );
  const noted = () => stack.sql('SELECT FROM loose_objects');
  const open = await whileLocked(stack, 'LOCK signatures, content_segments', async () => {
    const calls = signAll();
    // The first came alone, and goes into its own row.
    await expect.poll(noted, { timeout: 10_000 }).toHaveLength(scans.length - 1);
    return calls;
  });
  const ids = (await Promise.all(open)).map(({ body }) => body.id);
  for (const [index, id] of ids.entries()) {
    const { bytes } = await client.get(`/v1/signatures/${id}/content`);
    expect(sha256(bytes.subarray(0, scans[index]!.length))).toBe(sha256(scans[index]!));
  }
  const commits = 'SELECT DISTINCT created_at FROM signatures WHERE id = ANY ($1)';
  expect((await stack.sql(commits, [ids])).length).toBeLessThan(scans.length);

  expect((await Promise.all(signAll())).map(({ body }) => body.id)).toEqual(ids);
  await expectNothingLoose();
});

it('holds a sender back while the store is slow, on one connection', async () => {
  const file = new File([Buffer.alloc(8 * MIB)], 'a');
  const uploads = await whileLocked(stack, 'LOCK content_segments', async () => {
    const open = [1, 2, 3].map(() => tenant.post('/v1/documents', form({ file })));
    await expect.poll(() => lockWaiters(stack), { timeout: 10_000 }).toBe(1);
    expect((await tenant.sign()).status).toBe(200);
    expect(await lockWaiters(stack)).toBe(1);
    return open;
  });
  expect((await Promise.all(uploads)).map(({ status }) => status)).toEqual([201, 201, 201]);
});

it('does not accept a document whose start was swept while it arrived', async () => {
  await expectNothingLoose();
  const half = Buffer.alloc(10 * MIB);
  const length = FILE_START.length + 2 * half.length + FORM_END.length;
  const headers = { 'Content-Type': FORM, 'Content-Length': length };
  const { socket, send, next } = begin(tenant, headers, 'POST /v1/documents');
  for (const piece of [FILE_START, half]) await send(piece);
  const sweep = () => stack.sql('DELETE FROM loose_objects RETURNING id');
  await expect.poll(sweep, { timeout: 20_000 }).toHaveLength(1);
  for (const piece of [half, FORM_END]) await send(piece);
  expect(await next().finally(() => socket.destroy())).toContain('HTTP/1.1 503');
});
