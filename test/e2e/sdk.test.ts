import { createHash, randomBytes, verify } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { Webhook } from 'standardwebhooks';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import * as sdk from '#client';
import { freePort } from '../../apps/cli/src/servers/loopback.js';
import { createTenant, newHash, operatorOf, type Tenant } from '../support/api-client.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { steeredServer, type Turn } from '../support/steered-server.js';
import { temporaryFolder } from '../support/temporary-folder.js';

let stack: Stack;
let tenant: Tenant;
let client: sdk.Quillgate;

const clientOf = ({ url, secret }: Tenant, options?: sdk.ClientOptions) =>
  new sdk.Quillgate({ url, apiKey: secret, ...options });
const signer = (action: string) => operatorOf(stack).post(`/admin/v1/signers/software/${action}`);
const failureOf = (call: Promise<unknown>): Promise<any> =>
  call.then(
    () => expect.unreachable('It passed.'),
    (error) => error,
  );
const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

async function steered(steer?: (turn: Turn) => unknown, options?: sdk.ClientOptions, as = tenant) {
  const { url, seen } = await steeredServer(as.url, steer);
  return { seen, client: clientOf(as, { url, ...options }) };
}

async function all<T>(items: AsyncIterable<T>) {
  const list: T[] = [];
  for await (const item of items) list.push(item);
  return list;
}

beforeAll(async () => {
  stack = await startStack();
  tenant = await createTenant(stack);
  client = clientOf(tenant);
});
afterEach(() => signer('resume'));
afterAll(() => stack?.stop());

describe('sign', () => {
  it('answers the file from a 200 in one request', async () => {
    const { client, seen } = await steered();
    const pdf = samplePdf();
    const { content, signature } = await client.sign(pdf, { reason: 'Geprüft "ja"\n' });
    await expectSoundSignature(pdf, content);
    expect(signature.result).not.toHaveProperty('content');
    expect(seen.map(({ status }) => status)).toEqual([200]);
  });

  it('answers the file after a 202, and polls no sooner than Retry-After', async () => {
    const { client, seen } = await steered();
    const pdf = samplePdf();
    await expectSoundSignature(pdf, (await client.sign(pdf, { priority: 'bulk' })).content);
    expect(seen[0]!.status).toBe(202);
    expect(seen[1]!.at - seen[0]!.at).toBeGreaterThanOrEqual(2000);
  });

  it('takes a File, a view into a larger buffer, an upload and a hash', async () => {
    const pdf = samplePdf({ size: 5_000_000 });
    const file = await client.sign(new File([pdf], 'März "1".pdf'));
    expect(file.signature.document.name).toBe('März "1".pdf');
    await expectSoundSignature(pdf, file.content);

    const small = samplePdf();
    const view = new Uint8Array([0, ...small, 0]).subarray(1, -1);
    const { id } = await client.documents.create({ content: view });
    expect(await client.documents.content(id)).toEqual(small);
    await expectSoundSignature(small, (await client.sign({ id })).content);

    const hash = createHash('sha256').update(small).digest('hex');
    const { content } = await client.sign({ hash }, { format: 'raw' });
    expect(verify('sha256', small, tenant.credential.certificates[0], content)).toBe(true);
  });

  it('takes an ArrayBuffer anywhere, and says what to use in place of a stream', async () => {
    const pdf = samplePdf();
    const content = new Uint8Array(pdf).buffer;
    for (const source of [content, { content }]) {
      expect((await client.sign(source as any)).content.indexOf(pdf)).toBe(0);
    }
    await expect(client.sign(Readable.from([pdf]) as any)).rejects.toThrow(/openAsBlob/);
  });

  it('throws the same typed error for a failure in the POST and one found by polling', async () => {
    for (const priority of ['interactive', 'bulk'] as const) {
      const error = await failureOf(client.sign(Buffer.from('text'), { priority }));
      expect(error).toBeInstanceOf(sdk.DocumentRejected);
      expect(error).toMatchObject({ code: 9005, details: { reason: 'not-a-pdf' } });
      expect(error.signatureId).toMatch(/^sig_/);
    }
  });

  it('refuses a file that was damaged on its way', async () => {
    const { id } = (await client.sign(samplePdf())).signature;
    const damaging = await steered(({ request, pass }) =>
      pass((body) => (request.url!.endsWith('/content') ? body.fill(0, 20, 21) : body)),
    );
    const error = await failureOf(damaging.client.signatures.result(id));
    expect(error).toBeInstanceOf(sdk.ChecksumMismatch);
    expect(error.signatureId).toBe(id);
  });

  it('keeps the id when the deadline passes after acceptance', async () => {
    await signer('pause');
    const pdf = samplePdf();
    const error = await failureOf(client.sign(pdf, { deadlineMs: 1500 }));
    expect(error).toBeInstanceOf(sdk.DeadlineExceeded);
    await signer('resume');
    await expectSoundSignature(pdf, (await client.signatures.result(error.signatureId)).content);
  });
});

describe('batches and lists', () => {
  it('learns of the end of a batch from the read that was waiting for it', async () => {
    await signer('pause');
    const batch = await client.batches.create(times(3, () => ({ hash: newHash() })));
    const path = `/v1/signature-batches/${batch.id}`;
    const unended = await tenant.get(path, { Prefer: 'wait=1' });
    expect([unended.body.status, unended.headers.get('retry-after')]).toEqual(['WAIT_SIGN', '2']);

    const held = tenant.get(path, { Prefer: 'wait=25' });
    const { client: watched, seen } = await steered();
    const waited = watched.batches.wait(batch);
    await expect.poll(() => seen[0]?.headers.prefer).toBe('wait=2');
    await signer('resume');
    expect((await held).body).toMatchObject({ status: 'DONE', done: 3 });
    expect(await waited).toHaveLength(3);
  });

  it('answers signatures in the order sent, reused ones too, from one list', async () => {
    const documents = times(12, (index) => ({ hash: newHash(), reference: `order-${index}` }));
    await client.batches.wait((await client.batches.create(documents.slice(2))).id);
    const counted = await steered();
    const batch = await counted.client.batches.create(documents);
    const signatures = await counted.client.batches.wait(batch);
    expect(signatures.map(({ status, document }) => [status, document.sha256])).toEqual(
      documents.map(({ hash }) => ['DONE', hash]),
    );
    expect(counted.seen.filter(({ url }) => url.startsWith('/v1/signatures')).length).toBe(1);
  });

  it('names an erased signature that a reference repeats, and frees the reference', async () => {
    const document = { hash: newHash(), reference: 'erased' };
    const { id } = (await client.sign(document)).signature;
    await client.signatures.delete(id);
    const [member] = await client.batches.wait(await client.batches.create([document]));
    for (const call of [() => client.sign(document), () => client.signatures.result(member!)]) {
      const error = await failureOf(call());
      expect(error).toBeInstanceOf(sdk.NotFound);
      expect(error).toMatchObject({ status: 410, signatureId: id });
    }
    await client.signatures.delete(id, { releaseReference: true });
    expect((await client.sign(document)).signature.id).not.toBe(id);
  });

  it('follows pages as far as they are wanted', async () => {
    const batch = await client.batches.create(times(5, () => ({ hash: newHash() })));
    const counted = await steered();
    const list = () => counted.client.signatures.list({ batchId: batch.id, limit: 2 });
    await list().next();
    expect(counted.seen).toHaveLength(1);
    expect((await all(list())).map(({ id }) => id).sort()).toEqual(batch.signatureIds.sort());
  });

  it('keeps an id from naming another route', async () => {
    await expect(client.templates.get('')).rejects.toThrow(TypeError);
    await expect(client.templates.get('../me')).rejects.toThrow(sdk.NotFound);
  });
});

describe('files', () => {
  const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
  const typesOf = (seen: { headers: object }[]) =>
    seen.map(({ headers }: any) => headers['content-type']?.split(';')[0]);

  async function onDisk(size = 5_000_000) {
    const folder = await temporaryFolder();
    onTestFinished(() => folder.remove());
    const [pdf, path] = [samplePdf({ size }), join(folder.path, '契約 עברית.pdf')];
    fs.writeFileSync(path, pdf);
    return {
      pdf,
      path,
      out: join(folder.path, 'out.pdf'),
      names: () => fs.readdirSync(folder.path),
    };
  }

  function collector(pause: (size: number) => unknown = () => {}) {
    const chunks: Buffer[] = [];
    let size = 0;
    const stream = new Writable({
      write(chunk, _, done) {
        chunks.push(chunk);
        void Promise.resolve(pause((size += chunk.length))).then(() => done());
      },
    });
    return { stream, bytes: () => Buffer.concat(chunks) };
  }

  it('signs, uploads and verifies from disk as forms, and saves to disk', async () => {
    const { client, seen } = await steered();
    const { pdf, path, out } = await onDisk();
    fs.writeFileSync(out, 'Older', { mode: 0o600 });
    const signature = await client.signTo(await sdk.openFile(path), out, { metadata: { a: 'ü' } });
    expect(signature).toMatchObject({ document: { name: '契約 עברית.pdf' }, metadata: { a: 'ü' } });
    await expectSoundSignature(pdf, fs.readFileSync(out));
    expect(fs.statSync(out).mode & 0o777).toBe(0o600);
    expect((await client.verify(await sdk.openFile(out))).signatures[0]!.intact).toBe(true);

    const slice = (await sdk.openFile(path)).slice(1000, 2_000_000);
    const upload = await client.documents.create({ content: slice });
    expect(await client.documents.download(upload.id, out)).toMatchObject({ name: null });
    expect(sha256(fs.readFileSync(out))).toBe(sha256(pdf.subarray(1000, 2_000_000)));
    expect(typesOf(seen).filter(Boolean)).toEqual(times(3, () => 'multipart/form-data'));
  });

  it('keeps every name, reference and place in a batch of files, uploads and hashes', async () => {
    const { client, seen } = await steered();
    const files = times(4, () => samplePdf());
    const { id, name } = await client.documents.create({
      name: 'a/b\\"\r\n😀',
      content: files[1]!,
    });
    expect(name).toBe('a/b\\"\r\n😀');
    const documents = [
      { content: files[0], name: '../"%22\r\n😀.pdf' },
      { id, reference: 'mixed-1' },
      { hash: sha256(files[2]!) },
      { content: new Blob([files[3]!]), reference: 'mixed-3' },
    ];
    const batch = await client.batches.create(documents, { format: 'cades' });
    expect((await client.batches.wait(batch)).map(({ document }) => document)).toMatchObject([
      { sha256: sha256(files[0]!), name: documents[0]!.name, reference: null },
      { sha256: sha256(files[1]!), reference: 'mixed-1' },
      { sha256: sha256(files[2]!) },
      { sha256: sha256(files[3]!), name: null, reference: 'mixed-3' },
    ]);
    expect(typesOf(seen)[1]).toBe('multipart/form-data');
  });

  it('refuses a form whose files do not match its documents', async () => {
    const body = new FormData();
    body.set('documents', '[{}, {}]');
    body.set('file', new Blob([samplePdf()]));
    const headers = { Authorization: `Bearer ${tenant.secret}` };
    const answer = await fetch(`${tenant.url}/v1/signature-batches`, {
      method: 'POST',
      headers,
      body,
    });
    expect([answer.status, await answer.text()]).toEqual([
      400,
      expect.stringContaining('once for each'),
    ]);
  });

  it('replays a key that was first sent with base64', async () => {
    const pdf = samplePdf();
    const options = { idempotencyKey: 'either-way', reason: 'A\nB', expiresInSeconds: 600 };
    const first = await client.submit({ name: 'a', content: pdf.toString('base64') }, options);
    expect((await client.submit({ name: 'a', content: pdf }, options)).id).toBe(first.id);
  });

  it('sends JSON where a form would refuse or alter an option', async () => {
    const { client, seen } = await steered(({ request, answer }) =>
      request.resume().on('end', () => answer(202, {}, {})),
    );
    const file = new Blob([samplePdf()]);
    await client.submit(file, { appearance: { image: Buffer.alloc(800_000) } });
    await client.submit(file, { documentPassword: '\uFEFFa' });
    await client.submit(file, { appearance: { image: Buffer.alloc(700_000) } });
    expect(typesOf(seen)).toEqual(['application/json', 'application/json', 'multipart/form-data']);
  });

  it('sends the whole file again, under the same key, after an early 429', async () => {
    const { pdf, path } = await onDisk(20_000_000);
    const { client, seen } = await steered(({ index, answer, pass }) =>
      index ? pass() : answer(429),
    );
    const upload = await client.documents.create({ content: await sdk.openFile(path) });
    expect(upload.sha256).toBe(sha256(pdf));
    expect(seen[1]!.headers['idempotency-key']).toBe(seen[0]!.headers['idempotency-key']);
  });

  it.each<[string, (path: string) => void]>([
    ['changes', (path) => fs.appendFileSync(path, 'more')],
    ['vanishes', (path) => fs.rmSync(path)],
  ])('names a file that %s during its upload, and signs nothing', async (_, spoil) => {
    const own = await createTenant(stack);
    const { path, out, names } = await onDisk(30_000_000);
    const { client, seen } = await steered(({ pass }) => (spoil(path), pass()), {}, own);
    const error = await failureOf(client.signTo(await sdk.openFile(path), out));
    expect(error).toBeInstanceOf(sdk.FileUnreadable);
    expect(error.message).toContain('契約 עברית.pdf was changed');
    expect(seen).toHaveLength(1);
    expect(names().filter((name) => !path.endsWith(name))).toEqual([]);
    expect((await own.get('/v1/signatures')).body.data).toEqual([]);
  });

  it('signs nothing for a destination that cannot be written', async () => {
    const { client, seen } = await steered();
    const { pdf, out } = await onDisk(0);
    await expect(client.signTo(pdf, join(out, 'a.pdf'))).rejects.toThrow(/ENOENT/);
    await expect(client.signTo(pdf, join(out, '..'))).rejects.toThrow(/not a regular file/);
    expect(seen).toEqual([]);
  });

  it('puts no damaged file in place, and gives no stream all of one', async () => {
    const { pdf, path, names } = await onDisk();
    const { signature, content } = await client.sign(pdf);
    const damaging = await steered(({ pass }) => pass((body) => body.fill(0, 20, 21)));
    const { stream, bytes } = collector();
    for (const to of [path, stream]) {
      await expect(damaging.client.signatures.download(signature, to)).rejects.toThrow(
        sdk.ChecksumMismatch,
      );
    }
    expect([names().length, sha256(fs.readFileSync(path))]).toEqual([1, sha256(pdf)]);
    await expect.poll(() => stream.errored).toBeInstanceOf(sdk.ChecksumMismatch);
    expect(bytes().length).toBeLessThan(content.length);
  });

  it('goes on after a cut download, and outlasts a slow sender and a slow reader', async () => {
    const { signature, content } = await client.sign(samplePdf({ size: 1_000_000 }));
    const { client: slow, seen } = await steered(
      async ({ index, response }) => {
        response.writeHead(200, { 'Content-Length': content.length });
        if (index === 0)
          return response.write(content.subarray(0, 123_457), () => response.destroy());
        for (let at = 0; at < content.length; at += 100_000) {
          response.write(content.subarray(at, at + 100_000));
          await sleep(150);
        }
        response.end();
      },
      { timeoutMs: 1000 },
    );
    let pauses = 0;
    const { stream, bytes } = collector((size) => size > 700_000 && !pauses++ && sleep(1500));
    await slow.signatures.download(signature, stream);
    expect([sha256(bytes()), seen.length]).toEqual([sha256(content), 2]);
  });

  it("stops with a stream's own error, and at the deadline if it never drains", async () => {
    const { signature } = await client.sign(samplePdf({ size: 1_000_000 }));
    const full = new Writable({ write: (_chunk, _, done) => done(new Error('Disk full')) });
    await expect(client.signatures.download(signature, full)).rejects.toThrow('Disk full');
    const stuck = new Writable({ write: () => {} });
    await expect(client.signatures.download(signature, stuck, { deadlineMs: 500 })).rejects.toThrow(
      sdk.DeadlineExceeded,
    );
  });
});

describe('retries', () => {
  it('signs once when the answer is lost, by sending the same key again', async () => {
    const own = await createTenant(stack);
    const lose = ({ index, pass }: Turn) => pass((body) => (index === 0 ? null : body));
    const { client, seen } = await steered(lose, {}, own);
    await client.sign({ hash: newHash() });
    await client.sign({ hash: newHash() });
    const keys = seen.map(({ headers }) => headers['idempotency-key']);
    expect(keys.map((key) => key === keys[0])).toEqual([true, true, false]);
    expect((await client.usage()).signatures).toBe(2);
  });

  it.each([
    [408, undefined, 2],
    [429, undefined, 2],
    [502, undefined, 2],
    [409, 'true', 2],
    [409, undefined, 1],
    [400, undefined, 1],
    [302, undefined, 1],
    [429, 'false', 1],
    [503, 'false', 1],
  ])('on a %i with QGW-Should-Retry %s, makes %i attempts', async (status, advice, attempts) => {
    const { client, seen } = await steered(({ index, answer, pass }) =>
      index > 0 ? pass() : answer(status, advice ? { 'QGW-Should-Retry': advice } : {}),
    );
    const outcome = await client.me().catch((error) => error);
    expect(seen).toHaveLength(attempts);
    expect(outcome instanceof sdk.UnexpectedAnswer).toBe(attempts === 1);
  });

  const inDoubt = { code: 9010, name: 'UNAVAILABLE', message: '', details: { outcome: 'unknown' } };
  const SHOULD = { 'QGW-Should-Retry': 'true' };
  it.each<[string, (turn: Turn) => void, number]>([
    ['a lost answer', ({ pass }) => pass(() => null), 1],
    ["a proxy's 504", ({ answer }) => answer(504), 1],
    ['a commit in doubt', ({ answer }) => answer(503, SHOULD, inDoubt), 1],
    ['a plain refusal', ({ answer }) => answer(503, SHOULD), 2],
  ])('repeats a POST without a key only if it did nothing: %s', async (_, fail, attempts) => {
    const { client, seen } = await steered((turn) => (turn.index > 0 ? turn.pass() : fail(turn)));
    await client.templates.create({ name: 'Once' }).catch(() => {});
    expect(seen).toHaveLength(attempts);
  });

  it('takes a DELETE whose answer was lost as done', async () => {
    const { id } = await client.templates.create({ name: 'Gone' });
    const lossy = await steered(({ index, pass }) => pass((body) => (index ? body : null)));
    await lossy.client.templates.delete(id);
    expect(lossy.seen.map(({ status }) => status)).toEqual([204, 404]);
    await expect(client.templates.delete(id)).rejects.toThrow(sdk.NotFound);
  });

  it("waits out a full backlog's Retry-After, without holding back the other lane", async () => {
    const own = await createTenant(stack, { limits: { 'bulk-backlog': 1 } });
    const { client, seen } = await steered(undefined, {}, own);
    await signer('pause');
    await client.submit({ hash: newHash() }, { priority: 'bulk' });
    const refused = client.submit({ hash: newHash() }, { priority: 'bulk' });
    await expect.poll(() => seen[1]?.status).toBe(429);
    await client.submit({ hash: newHash() }, { deadlineMs: 1500 });
    await signer('resume');
    await refused;
    expect(seen.at(-1)!.at - seen[1]!.at).toBeGreaterThanOrEqual(2000);
  });

  it('gives up at once when Retry-After is past the deadline, and names the cause', async () => {
    const date = new Date(Date.now() + 3_600_000).toUTCString();
    const { client, seen } = await steered(({ answer }) => answer(503, { 'Retry-After': date }));
    const error = await failureOf(client.sign({ hash: newHash() }));
    expect(error).toBeInstanceOf(sdk.DeadlineExceeded);
    expect(error.cause.status).toBe(503);
    expect(seen.map(({ headers }) => headers['idempotency-key'])).toEqual([error.idempotencyKey]);
  });

  it('times an attempt from the end of its upload', async () => {
    const { client, seen } = await steered(
      async ({ request, answer, index }) => {
        if (index > 0) return request.resume();
        // Slowly at first. The end is read at once: it was sent when the kernel took it.
        const began = performance.now();
        const chunks = request[Symbol.asyncIterator]();
        while (!(await chunks.next()).done) if (performance.now() - began < 2500) await sleep(5);
        answer(201, {}, { id: 'doc_slow' });
      },
      { timeoutMs: 1500, onRetry: ({ error }) => expect.unreachable(error.message) },
    );
    const content = Buffer.alloc(48 * 1024 * 1024);
    expect(await client.documents.create({ content })).toEqual({ id: 'doc_slow' });
    await expect(client.me()).rejects.toThrow(/ETIMEDOUT/);
    expect(seen).toHaveLength(2);
  });

  it('hears a refusal that comes before a large upload has ended', async () => {
    const stranger = clientOf(tenant, { apiKey: 'qgw_unknown' });
    await expect(stranger.sign(Buffer.alloc(30_000_000))).rejects.toThrow(sdk.Unauthenticated);
  });

  it.each<[string, (turn: Turn) => void]>([
    ['in a request', () => {}],
    ['between attempts', ({ answer }) => answer(503, { 'Retry-After': '100' })],
  ])("stops with its signal's reason %s", async (_, steer) => {
    const { client, seen } = await steered(steer);
    const controller = new AbortController();
    const call = failureOf(client.sign(samplePdf(), { signal: controller.signal }));
    await expect.poll(() => seen.length).toBe(1);
    controller.abort('enough');
    expect(await call).toBe('enough');
  });
});

describe('pacing', () => {
  it('keeps concurrent calls inside the one-second window', async () => {
    const own = await createTenant(stack, { tier: 'team', limits: { 'read-key-burst': 10 } });
    const { client, seen } = await steered(undefined, {}, own);
    await Promise.all(times(35, () => client.me()));
    expect(seen.map(({ status }) => status)).toEqual(times(35, () => 200));
  });

  it('sends no more than RateLimit-Remaining allows', async () => {
    const own = await createTenant(stack, { tier: 'free', limits: { 'read-key': 7 } });
    const { client, seen } = await steered(undefined, { deadlineMs: 2500 }, own);
    const outcomes = await Promise.allSettled(times(20, () => client.me()));
    expect(outcomes.findIndex(({ status }) => status === 'rejected')).toBe(7);
    expect(seen.map(({ status }) => status)).toEqual(times(7, () => 200));
    await client.templates.create({ name: 'Another class' });
  });

  it('goes on at RateLimit-Reset', async () => {
    const { client, seen } = await steered(({ index, answer }) =>
      answer(200, { 'RateLimit-Remaining': index ? 9 : 0, 'RateLimit-Reset': 2 }, {}),
    );
    await Promise.all(times(4, () => client.me({ deadlineMs: 3900 })));
    expect(seen[1]!.at - seen[0]!.at).toBeGreaterThanOrEqual(1990);
  });
});

it('shows the key in no error and no inspection', async () => {
  const echo = await steered(({ request, answer }) => answer(400, {}, request.headers));
  const nobody = clientOf(tenant, { url: `http://127.0.0.1:${await freePort()}`, deadlineMs: 200 });
  const shown = [
    client,
    await failureOf(echo.client.me()),
    await failureOf(nobody.me()),
    await failureOf(client.signatures.get('sig_none')),
    await failureOf((async () => clientOf(tenant, { apiKey: `${tenant.secret}\nx` }).me())()),
  ];
  const text = inspect(shown, { depth: null, showHidden: true }) + JSON.stringify(shown);
  expect(text).toContain('ECONNREFUSED');
  expect(text).not.toContain(tenant.secret);
});

it('verifies a webhook, and refuses one that is changed, old or signed by another', () => {
  const secret = `whsec_${randomBytes(24).toString('base64')}`;
  const body = JSON.stringify({ id: 'evt_1', type: 'signature.completed', data: { id: 'ü' } });
  const headersOf = (at = new Date(), key = secret) => ({
    'Webhook-Id': 'evt_1',
    'Webhook-Timestamp': `${Math.floor(at.getTime() / 1000)}`,
    'Webhook-Signature': new Webhook(key).sign('evt_1', at, body),
  });
  expect(sdk.verifyWebhook(Buffer.from(body), headersOf(), secret).data.id).toBe('ü');
  expect(sdk.verifyWebhook(body, new Headers(headersOf()), secret).id).toBe('evt_1');
  for (const [text, headers] of [
    [`${body} `, headersOf()],
    [body, headersOf(new Date(Date.now() - 600_000))],
    [body, headersOf(new Date(), randomBytes(24).toString('base64'))],
    [body, {}],
  ] as const) {
    expect(() => sdk.verifyWebhook(text, headers, secret)).toThrow(sdk.InvalidWebhook);
  }
  expect(() => sdk.verifyWebhook(JSON.parse(body), headersOf(), secret)).toThrow(/not parsed/);
});

describe('ifMatch', () => {
  it('saves from what was read, and refuses a save from an older state', async () => {
    const read = await client.organization.get();
    const saved = await client.organization.update({ name: 'First' }, { ifMatch: read });
    const error = await failureOf(
      client.organization.update({ name: 'Second' }, { ifMatch: read }),
    );
    expect([error.name, error.status]).toEqual(['WrongState', 412]);
    await client.organization.update({ name: 'Third' }, { ifMatch: sdk.etagOf(saved) });
    const copy = await failureOf(client.organization.update({}, { ifMatch: { ...saved } }));
    expect(copy).toBeInstanceOf(TypeError);
  });

  it('works behind a proxy that weakens ETags', async () => {
    const { body, headers } = await tenant.get('/v1/organization');
    const { client } = await steered(({ index, answer, pass }) =>
      index === 0 ? answer(200, { ETag: `W/${headers.get('etag')}` }, body) : pass(),
    );
    const ifMatch = await client.organization.get();
    expect((await client.organization.update({ name: 'Weak' }, { ifMatch })).name).toBe('Weak');
  });

  it('says that the save may have succeeded, if its answer was lost', async () => {
    const ifMatch = await client.organization.get();
    const lossy = await steered(({ index, pass }) => pass(index === 0 ? () => null : undefined));
    const error = await failureOf(lossy.client.organization.update({ name: 'Lost' }, { ifMatch }));
    expect(error).toBeInstanceOf(sdk.SaveUnconfirmed);
    expect((await client.organization.get()).name).toBe('Lost');
  });
});
