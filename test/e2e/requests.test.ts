import { createHash, X509Certificate } from 'node:crypto';
import { beforeEach, describe, expect, it } from 'vitest';
import { ASYNC, createTenant, form, newHash, type Tenant } from '../support/api-client.js';
import { opensslAccepts, opensslVerifiesCms } from '../support/openssl-pki.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { useQueueRig } from '../support/queue-rig.js';
import { samplePdf } from '../support/sample-pdfs.js';

const rig = useQueueRig();
const keyed = (key: string) => ({ 'Idempotency-Key': key });
const asContent = (bytes: Buffer, more = {}) => ({ content: bytes.toString('base64'), ...more });

let tenant: Tenant;
const usage = async () => (await tenant.get('/v1/usage')).body.signatures;
const blobCount = async () => (await rig.stack.sql('SELECT FROM blobs')).length;

beforeEach(async () => {
  tenant = await createTenant(rig.stack);
});

describe.each(['rsa', 'ec'])('detached formats with an %s key', (keyType) => {
  it('makes CAdES and raw signatures that OpenSSL accepts, over a document or its hash', async () => {
    const { id: credentialId, certificates } = await tenant.create('/v1/credentials', {
      kind: 'sandbox',
      keyType,
    });
    const key = new X509Certificate(certificates[0]).publicKey.export({
      type: 'spki',
      format: 'pem',
    });
    const data = Buffer.from(`Any bytes ${newHash()}`);
    const hash = createHash('sha256').update(data).digest();
    const upload = await tenant.create('/v1/documents', asContent(data));

    for (const document of [
      asContent(data),
      { id: upload.id },
      { hash: hash.toString('hex').toUpperCase() },
      { hash: hash.toString('base64'), hashAlgorithm: 'SHA-256' },
    ]) {
      const sign = async (format?: string) => {
        const { body } = await tenant.post('/v1/signatures', { document, format, credentialId });
        const content = Buffer.from(body.result.content, 'base64');
        expect(body.document.sha256).toBe(hash.toString('hex'));
        expect(await tenant.download(body.id)).toEqual(content);
        expect((await tenant.get('/v1/signatures?limit=1')).body.data).toEqual([body]);
        return content;
      };
      const cms = await sign('hash' in document ? undefined : 'cades');
      expect(await opensslVerifiesCms(cms, data, certificates.at(-1))).toBe(true);
      const files = { key, data, value: await sign('raw') };
      expect(await opensslAccepts('dgst -sha256 -verify key -signature value data', files)).toBe(
        true,
      );
    }
  });
});

it.each<[string, object]>([
  ['format', { document: { hash: newHash() }, format: 'pades' }],
  ['reason', { document: { hash: newHash() }, reason: 'a' }],
  ['document', { document: { hash: newHash(), id: 'doc_1' } }],
  ['document', { document: { name: 'a' } }],
  ['document.content', { document: { content: '' } }],
  ['document.hash', { document: { hash: 'abcd' } }],
  ['document.hashAlgorithm', { document: { hash: newHash(), hashAlgorithm: 'SHA-1' } }],
])('refuses a request whose %s does not fit (%#)', async (field, body) => {
  expect((await tenant.post('/v1/signatures', body)).body.details.fields[0].field).toBe(field);
});

describe('Idempotency-Key', () => {
  it('makes one signature of 20 simultaneous POSTs', async () => {
    const pdf = samplePdf();
    const answers = await Promise.all(
      Array.from({ length: 20 }, (_, i) =>
        tenant.at(rig.stack.apis[i % 2]!).sign(pdf, {}, keyed('k')),
      ),
    );
    const { data } = (await tenant.get('/v1/signatures')).body;
    expect([data.length, await usage()]).toEqual([1, 1]);
    for (const { status, body } of answers) {
      if (status === 200) expect(body).toEqual(data[0]);
      else expect([status, body.code]).toEqual([409, 9008]);
    }
    expect(
      answers.filter((a) => a.status === 200 && !a.headers.has('idempotent-replayed')),
    ).toHaveLength(1);
  });

  it('answers 409 while the first call is open', async () => {
    const remote = await rig.tenant('one');
    const hash = newHash();
    rig.provider.hold();
    const first = remote.signHash({}, keyed('k'), hash);
    await expect.poll(() => rig.provider.open, { timeout: 15_000 }).toBe(1);
    const { status, headers } = await remote.at(rig.stack.apis[1]!).signHash({}, keyed('k'), hash);
    expect([status, headers.get('retry-after'), headers.get('qgw-should-retry')]).toEqual([
      409,
      '1',
      'true',
    ]);
    rig.provider.release();
    expect((await first).status).toBe(200);
  });

  it('replays the first answer for the same content, however it is written', async () => {
    const pdf = samplePdf();
    const document = asContent(pdf, { name: 'a.pdf' });
    const first = await tenant.post(
      '/v1/signatures',
      { document, metadata: { a: '1', b: '2' } },
      keyed('k'),
    );
    await tenant.patch(`/v1/signatures/${first.body.id}`, { metadata: { c: '3' } });

    const again = form({ metadata: '{"b":"2","a":"1"}', file: new File([pdf], 'a.pdf') });
    const replay = await tenant.post('/v1/signatures', again, keyed('"k"'));
    expect([replay.status, replay.body]).toEqual([200, first.body]);
    expect(replay.headers.get('idempotent-replayed')).toBe('true');
    expect(await usage()).toBe(1);

    for (const other of [
      tenant.post('/v1/signatures', { document }, keyed('k')),
      tenant.post('/v1/documents', document, keyed('k')),
    ]) {
      expect(await other).toMatchObject({ status: 422, body: { code: 9008 } });
    }
    expect((await (await createTenant(rig.stack)).sign(pdf, {}, keyed('k'))).status).toBe(200);
  });

  it('keeps a 202 a 202, for signatures and batches, and replays an upload', async () => {
    const document = asContent(samplePdf());
    for (const [path, body, status] of [
      ['/v1/signatures', { document }, 202],
      ['/v1/signature-batches', { documents: [document] }, 202],
      ['/v1/documents', document, 201],
    ] as const) {
      const first = await tenant.post(path, body, { ...keyed(path), ...ASYNC });
      if (status === 202) await tenant.ended(first.body.signatureIds?.[0] ?? first.body.id);
      const replay = await tenant.post(path, body, keyed(path));
      expect([first.status, replay.status, replay.body]).toEqual([status, status, first.body]);
      expect(replay.headers.get('idempotent-replayed')).toBe('true');
    }
  });

  it('is unused after a call that created nothing, and after 24 hours', async () => {
    expect((await tenant.signHash({ credentialId: 'cred_none' }, keyed('k'))).status).toBe(404);
    expect((await tenant.signHash({}, keyed('k'))).status).toBe(200);
    expect((await tenant.signHash({}, keyed('k'))).status).toBe(422);
    const pass = (time: string) =>
      rig.stack.sql('UPDATE idempotency_records SET expires_at = expires_at - $1::interval', [
        time,
      ]);
    await pass('23 hours 58 minutes');
    expect((await tenant.signHash({}, keyed('k'))).status).toBe(422);
    await pass('2 minutes');
    expect((await tenant.signHash({}, keyed('k'))).status).toBe(200);
    await expect
      .poll(() => rig.stack.sql('SELECT FROM idempotency_records'), { timeout: 10_000 })
      .toHaveLength(1);
  });

  it.each(['', '""', 'k'.repeat(256)])('must be 1 to 255 characters (%#)', async (key) => {
    expect((await tenant.signHash({}, keyed(key))).body.details.fields[0].field).toBe(
      'Idempotency-Key',
    );
  });
});

describe('document.reference', () => {
  it('gives the existing signature to a repeat, and names it to anything else', async () => {
    const pdf = samplePdf();
    const post = (bytes: Buffer, more = {}) =>
      tenant.post(
        '/v1/signatures',
        form({ file: new File([bytes], 'a.pdf'), reference: 'r', ...more }),
      );
    const blobs = await blobCount();
    const answers = await Promise.all([1, 2, 3, 4, 5].map(() => post(pdf)));
    const { id } = answers[0]!.body;
    expect(answers.map(({ status, body }) => [status, body.id])).toEqual(Array(5).fill([200, id]));
    expect([await usage(), await blobCount()]).toEqual([1, blobs + 2]);

    for (const other of [
      post(samplePdf()),
      post(pdf, { reason: 'a' }),
      post(pdf, { format: 'raw' }),
    ]) {
      expect(await other).toMatchObject({
        status: 422,
        body: { code: 9008, details: { signatureId: id } },
      });
    }
    expect((await tenant.get('/v1/signatures?reference=r')).body.data).toMatchObject([{ id }]);
  });

  it('answers 410 once its signature is erased, until it is released', async () => {
    const document = asContent(samplePdf(), { reference: 'r' });
    const post = (key: string) => tenant.post('/v1/signatures', { document }, keyed(key));
    const { id } = (await post('first')).body;
    await tenant.delete(`/v1/signatures/${id}`);
    const blobs = await blobCount();

    for (const key of ['first', 'second']) {
      const { status, body, headers } = await post(key);
      expect([status, body.code, body.details.signatureId]).toEqual([410, 9004, id]);
      expect(headers.get('qgw-should-retry')).toBe('false');
    }
    const batch = await tenant.post('/v1/signature-batches', { documents: [document] });
    expect(batch.body).toMatchObject({ status: 'DONE', done: 1, reused: 1, signatureIds: [id] });
    expect([await usage(), await blobCount()]).toEqual([1, blobs]);

    const release = () => tenant.delete(`/v1/signatures/${id}?releaseReference=true`);
    expect((await release()).status).toBe(204);
    const anew = await post('second');
    expect([anew.status, await usage()]).toEqual([200, 2]);
    // The old signature cannot free what the new one holds.
    await release();
    expect((await post('third')).body.id).toBe(anew.body.id);
    const audited = await tenant.get('/v1/audit-events?action=signature.reference_released');
    expect(audited.body.data).toMatchObject([{ targetId: id }]);
    await tenant.delete(`/v1/signatures/${anew.body.id}?releaseReference=true`);
    expect([(await post('fourth')).status, await usage()]).toEqual([200, 3]);
  });

  it('is free again once its signature has failed', async () => {
    const post = (bytes: Buffer) =>
      tenant.post('/v1/signatures', { document: asContent(bytes, { reference: 'r' }) });
    expect((await post(Buffer.from('text'))).body.code).toBe(9005);
    expect((await post(samplePdf())).status).toBe(200);
  });
});

describe('batches', () => {
  const finished = (id: string) =>
    expect.poll(async () => (await tenant.get(`/v1/signature-batches/${id}`)).body, {
      timeout: 15_000,
    });

  it('signs in the order sent, reuses references, and lets a bad document fail alone', async () => {
    const pdfs = [samplePdf(), Buffer.from('text'), samplePdf(), samplePdf()];
    const existing = await tenant.post('/v1/signatures', {
      document: asContent(pdfs[2]!, { reference: 'c' }),
    });
    const file = pdfs.map((pdf, i) => new File([pdf], `${i}.pdf`));
    const { status, body } = await tenant.post(
      '/v1/signature-batches',
      form({ file, reference: [...'abcd'] }),
    );
    expect([status, body]).toMatchObject([
      202,
      { status: 'WAIT_SIGN', total: 4, reused: 1, done: 1 },
    ]);
    expect(body.signatureIds[2]).toBe(existing.body.id);

    await finished(body.id).toMatchObject({ status: 'DONE', done: 3, failed: 1 });
    for (const i of [0, 3])
      await expectSoundSignature(pdfs[i]!, await tenant.download(body.signatureIds[i]));
    expect((await tenant.get(`/v1/signatures?batchId=${body.id}`)).body.data).toHaveLength(4);
    expect((await tenant.get('/v1/signature-batches')).body.data).toMatchObject([{ id: body.id }]);
    expect(await rig.stack.sql('SELECT type FROM events WHERE subject_id = $1', [body.id])).toEqual(
      [{ type: 'signature_batch.completed' }],
    );
    expect(await usage()).toBe(3);
  });

  it('waits for the members that it reuses, lists them, and cancels only its own', async () => {
    const [done, waits, own] = [...'abc'].map((reference) => ({ hash: newHash(), reference }));
    await tenant.post('/v1/signatures', { document: done });
    await rig.pause('software');
    const first = await tenant.post('/v1/signature-batches', {
      documents: [waits],
      priority: 'bulk',
    });
    const send = () =>
      tenant.post('/v1/signature-batches', { documents: [done, waits, own, own] }, keyed('k'));
    const { body } = await send();
    expect(body).toMatchObject({ status: 'WAIT_SIGN', total: 4, done: 1, failed: 0, reused: 3 });
    const list = (client: Tenant) => client.get(`/v1/signatures?batchId=${body.id}`);
    expect((await list(tenant)).body.data).toHaveLength(3);
    expect((await list(await createTenant(rig.stack))).body.data).toEqual([]);

    const cancelled = await tenant.post(`/v1/signature-batches/${body.id}/cancel`);
    expect(cancelled.body).toMatchObject({ status: 'WAIT_SIGN', done: 1, failed: 2, cancelled: 2 });
    const events = () => rig.stack.sql('SELECT FROM events WHERE subject_id = $1', [body.id]);
    expect(await events()).toHaveLength(0);

    await rig.resume('software');
    await finished(body.id).toMatchObject({ status: 'DONE', done: 2, failed: 2 });
    await finished(first.body.id).toMatchObject({ status: 'DONE', total: 1, done: 1 });
    expect(await events()).toHaveLength(1);
    expect((await send()).body).toEqual(body);
  });

  it('does not sign an empty file', async () => {
    const request = { format: 'cades', documents: [{ content: '' }] };
    const { signatureIds } = (await tenant.post('/v1/signature-batches', request)).body;
    expect((await tenant.ended(signatureIds[0])).error.details.reason).toBe('empty');
  });

  it('is accepted whole or not at all', async () => {
    const good = asContent(samplePdf());
    await tenant.post('/v1/signatures', { document: { hash: newHash(), reference: 'r' } });
    const blobs = await blobCount();
    const post = async (documents: object[], more = {}) =>
      (await tenant.post('/v1/signature-batches', { documents, ...more })).status;

    expect(await post([good, { ...good, reference: 'r' }])).toBe(422);
    expect(await post([good, { id: 'doc_none' }])).toBe(404);
    expect(
      await post([
        { ...good, reference: 's' },
        { hash: newHash(), reference: 's' },
      ]),
    ).toBe(400);
    expect(await post(Array(51).fill(good))).toBe(400);
    expect(await post([])).toBe(400);
    expect(await post([good], { certificateOtp: '1' })).toBe(400);
    expect((await tenant.get('/v1/signatures')).body.data).toHaveLength(1);
    expect(await blobCount()).toBe(blobs);
  });
});

describe('cancelling', () => {
  it('ends what has not started, and leaves the rest', async () => {
    const remote = await rig.tenant('one');
    rig.provider.hold();
    const documents = [1, 2, 3, 4].map(() => ({ hash: newHash() }));
    const batch = (await remote.post('/v1/signature-batches', { documents, format: 'raw' })).body;
    await expect.poll(() => rig.provider.open, { timeout: 15_000 }).toBe(1);
    const cancel = (index: number) =>
      remote.post(`/v1/signatures/${batch.signatureIds[index]}/cancel`);

    expect(await cancel(0)).toMatchObject({ status: 409, body: { code: 9013 } });
    for (let i = 0; i < 2; i++) {
      expect(await cancel(2)).toMatchObject({
        status: 200,
        body: { status: 'ERROR', error: { code: 9012 } },
      });
    }
    expect((await tenant.post(`/v1/signature-batches/${batch.id}/cancel`)).status).toBe(404);
    const cancelled = await remote.post(`/v1/signature-batches/${batch.id}/cancel`);
    expect(cancelled.body).toMatchObject({ status: 'WAIT_SIGN', failed: 3 });

    rig.provider.release();
    expect((await remote.ended(batch.signatureIds[0])).status).toBe('DONE');
    expect(rig.callOrder({ d: documents })).toBe('d');
  });
});

it.each([20_000, 300_000, 1_500_000])(
  'signs and serves one upload of %i bytes many times at once',
  async (size) => {
    const pdf = samplePdf({ size });
    const { id } = await tenant.create('/v1/documents', form({ file: new File([pdf], 'a.pdf') }));
    const batch = await tenant.post('/v1/signature-batches', { documents: Array(4).fill({ id }) });
    const last = batch.body.signatureIds.at(-1);
    for (const each of batch.body.signatureIds)
      expect((await tenant.ended(each)).status).toBe('DONE');

    const [file, ...others] = await Promise.all(
      Array.from({ length: 8 }, () => tenant.download(last)),
    );
    expect(others.every((other) => other.equals(file!))).toBe(true);
    await expectSoundSignature(pdf, file!);
  },
);

describe('erasure', () => {
  it('erases content, name and metadata, and damages nothing that shares the content', async () => {
    const pdf = samplePdf();
    const blobs = await blobCount();
    const upload = await tenant.create(
      '/v1/documents',
      form({ file: new File([pdf], 'private.pdf') }),
    );
    expect((await tenant.get(`/v1/documents/${upload.id}`)).body).toEqual(upload);
    expect((await tenant.get(`/v1/documents/${upload.id}/content`)).bytes).toEqual(pdf);

    await rig.pause('software');
    const request = { document: { id: upload.id }, metadata: { who: 'private' } };
    const [gone, kept] = await Promise.all(
      [1, 2].map(async () => (await tenant.post('/v1/signatures', request)).body),
    );
    const path = `/v1/signatures/${gone.id}`;
    expect((await tenant.delete(path)).body.code).toBe(9013);
    expect((await tenant.delete(`/v1/documents/${upload.id}`)).status).toBe(204);
    expect((await tenant.get(`/v1/documents/${upload.id}/content`)).status).toBe(410);
    expect((await tenant.post('/v1/signatures', request)).status).toBe(410);
    await rig.resume('software');

    const before = await tenant.ended(gone.id);
    expect(before.document.name).toBe('private.pdf');
    for (let i = 0; i < 2; i++) expect((await tenant.delete(path)).status).toBe(204);
    expect((await tenant.get(path)).body).toEqual({
      ...before,
      erasedAt: expect.any(String),
      metadata: {},
      document: { ...before.document, name: null },
    });
    expect((await tenant.get(`${path}/content`)).status).toBe(410);
    expect((await tenant.patch(path, { metadata: { a: 'b' } })).status).toBe(410);

    await tenant.ended(kept.id);
    await expectSoundSignature(pdf, await tenant.download(kept.id));
    await tenant.delete(`/v1/signatures/${kept.id}`);
    expect([await blobCount(), await usage()]).toEqual([blobs, 2]);
  });
});

it('changes metadata, and nothing else', async () => {
  const { body } = await tenant.signHash({ metadata: { a: '1' } });
  const path = `/v1/signatures/${body.id}`;
  expect((await tenant.patch(path, { metadata: { b: '2' } })).body).toEqual({
    ...body,
    metadata: { b: '2' },
  });
  expect((await tenant.patch(path, { status: 'ERROR' })).status).toBe(400);
});

it('reports usage by day', async () => {
  const today = (await tenant.signHash()).body.completedAt.slice(0, 10);
  const { body } = await tenant.get(`/v1/usage?to=${today}`);
  expect(body).toMatchObject({ from: `${today.slice(0, 8)}01`, signatures: 1, verifications: 0 });
  expect(body.days.at(-1)).toEqual({
    date: today,
    signatures: 1,
    verifications: 0,
    signingRequests: 0,
  });
  expect((await tenant.get('/v1/usage?from=2020-02-01&to=2020-02-29')).body).toMatchObject({
    signatures: 0,
    days: { length: 29 },
  });
  expect((await tenant.get('/v1/usage?from=2020-02-02&to=2020-02-01')).status).toBe(400);
  expect((await tenant.get('/v1/usage?to=9999-12-31T23:59:59-05:00')).status).toBe(400);
});
