import { createHash, randomUUID, X509Certificate } from 'node:crypto';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Quillgate } from '#client';
import { Vault } from '#vault';
import { ASYNC, createTenant, newHash, operatorOf, type Tenant } from '../support/api-client.js';
import { expireNow } from '../support/expire-now.js';
import { expectSoundSignature, qpdfObjects, qpdfRewrite } from '../support/pdf-validators.js';
import { samplePng } from '../support/sample-images.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { ALLOW_RECEIVER, type Receiver, startReceiver } from '../support/webhook-receiver.js';

const PASSWORD = 'A secret pässword';
const SLOWLY = { timeout: 20_000 };
const appearance = { x: 50, y: 50, width: 200, height: 100, image: samplePng().toString('base64') };

let stack: Stack;
let receiver: Receiver;
let tenant: Tenant;

const pause = () => operatorOf(stack).post('/admin/v1/signers/software/pause');
const resume = () => operatorOf(stack).post('/admin/v1/signers/software/resume');
const retry = (id: string, body?: object, headers?: Record<string, string>) =>
  tenant.post(`/v1/signatures/${id}/retry`, body, headers);
const retryBatch = (id: string) => tenant.post(`/v1/signature-batches/${id}/retry`);
const pdfDocument = (pdf = samplePdf()) => ({ content: pdf.toString('base64') });
const secondsOf = ({ createdAt, expiresAt }: any) =>
  (Date.parse(expiresAt) - Date.parse(createdAt)) / 1000;
const count = async () => (await tenant.get('/v1/signatures')).body.data.length;
const storedOf = async (id: string) =>
  (await stack.sql('SELECT * FROM signatures WHERE id = $1', [id]))[0];
const blobExists = async (id: string) =>
  (await stack.sql('SELECT FROM blobs WHERE id = $1', [id])).length > 0;

/** The id of a signature that has expired. The signer is running again. */
async function expired(request: object = {}): Promise<string> {
  await pause();
  const body = { document: { hash: newHash() }, ...request };
  const { id } = (await tenant.post('/v1/signatures', body, ASYNC)).body;
  await expireNow(stack, [id]);
  await resume();
  return id;
}

beforeAll(async () => {
  [stack, receiver] = await Promise.all([startStack({ env: ALLOW_RECEIVER }), startReceiver()]);
});
beforeEach(async () => {
  tenant = await createTenant(stack);
  receiver.received.length = 0;
});
afterEach(() => resume());
afterAll(async () => {
  await stack?.stop();
  receiver?.close();
});

it("lets a signature wait its key's time, else 15 minutes, or a day in bulk", async () => {
  const keys = await Promise.all(
    [{}, { priority: 'bulk' }, { priority: 'bulk', expiresSecondsDefault: 120 }].map((settings) =>
      tenant.withNewKey(settings),
    ),
  );
  const answers = await Promise.all([
    ...keys.map((key) => key.signHash()),
    tenant.signHash({ priority: 'bulk' }),
  ]);
  expect(answers.map(({ body }) => secondsOf(body))).toEqual([900, 86_400, 120, 86_400]);
});

describe('the retry of a signature', () => {
  it('passes when the organization is over its storage quota, alone or in a batch', async () => {
    const id = await expired({ document: pdfDocument(), appearance, metadata: { order: '7' } });
    await pause();
    const batch = await tenant.post('/v1/signature-batches', { documents: [pdfDocument()] });
    const members = await stack.sql('SELECT id FROM signatures WHERE batch_id = $1', [
      batch.body.id,
    ]);
    await expireNow(stack, [members[0].id]);
    await resume();
    await operatorOf(stack).patch(`/admin/v1/organizations/${tenant.organizationId}`, {
      limits: { 'storage-bytes': 1 },
    });
    await expect.poll(async () => (await tenant.sign()).status, SLOWLY).toBe(403);

    const { status, body } = await retry(id);
    expect([status, body.status]).toEqual([200, 'DONE']);
    expect((await retryBatch(batch.body.id)).status).toBe(batch.status);
    expect((await tenant.sign()).body.details.quota).toBe('storage-bytes');
  });

  it('signs the stored PDF with the options, image, reference, metadata and callback it had', async () => {
    const pdf = samplePdf();
    const document = { ...pdfDocument(pdf), name: 'a.pdf', reference: 'a' };
    const callback = { url: receiver.url };
    const id = await expired({
      document,
      appearance,
      reason: 'Agreed',
      callback,
      expiresInSeconds: 600,
    });
    await receiver.got(1);
    await tenant.patch(`/v1/signatures/${id}`, { metadata: { order: '7' } });
    const template = await tenant.create('/v1/templates', { name: 'a', location: 'Elsewhere' });
    await tenant.patch('/v1/settings', { defaultTemplateId: template.id });

    const { status, headers, body } = await retry(id);
    expect([status, secondsOf(body)]).toEqual([200, 600]);
    expect(headers.get('RateLimit-Policy')).toContain('"sign-key"');
    expect(body).toMatchObject({
      status: 'DONE',
      metadata: { order: '7' },
      document: { name: 'a.pdf', reference: 'a', size: pdf.length },
    });
    const old = (await tenant.get(`/v1/signatures/${id}`)).body;
    expect(old).toMatchObject({ status: 'ERROR', certificate: null, retryId: body.id });
    expect(JSON.parse((await receiver.got(2))[1]!.body).data.id).toBe(body.id);

    await tenant.delete(`/v1/signatures/${id}`);
    const { bytes } = await retry(id, undefined, { Accept: 'application/pdf' });
    await expectSoundSignature(pdf, bytes);
    const objects = JSON.stringify(await qpdfObjects(bytes));
    expect([objects.includes('Agreed'), objects.includes('Elsewhere')]).toEqual([true, false]);
    expect(bytes.toString('latin1')).toMatch(/\/Width 64\b/);

    await tenant.patch('/v1/settings', { defaultTemplateId: null });
    const repeat = await tenant.post('/v1/signatures', { document, appearance, reason: 'Agreed' });
    expect(repeat.body.id).toBe(body.id);
  });

  it('gives concurrent and later calls the same signature, within a backlog of one', async () => {
    tenant = await createTenant(stack, { limits: { backlog: 1 } });
    const id = await expired({ format: 'raw' });
    await pause();
    const blocker = (await tenant.signHash()).body.id;
    expect((await retry(id)).body.details.violatedPolicies).toEqual(['backlog']);
    await tenant.post(`/v1/signatures/${blocker}/cancel`);

    const answers = await Promise.all(
      Array.from({ length: 8 }, () => retry(id, { expiresInSeconds: 70 })),
    );
    const { body } = answers[0]!;
    expect(answers.map((each) => [each.status, each.body.id])).toEqual(
      Array(8).fill([202, body.id]),
    );
    expect([body.format, secondsOf(body), await count()]).toEqual(['raw', 70, 3]);
    await resume();
    const client = new Quillgate({ url: tenant.url, apiKey: tenant.secret });
    const { signature } = await client.signatures.result(await client.signatures.retry(id));
    expect([signature.id, (await tenant.get('/v1/usage')).body.signatures]).toEqual([body.id, 1]);
  });

  it('is 409 in any other state', async () => {
    const done = (await tenant.signHash()).body.id;
    const rejected = (await tenant.sign(Buffer.from('text'))).body.details.signatureId;
    await pause();
    const [waiting, cancelled] = [
      (await tenant.signHash()).body.id,
      (await tenant.signHash()).body.id,
    ];
    await tenant.post(`/v1/signatures/${cancelled}/cancel`);
    const batch = await tenant.post('/v1/signature-batches', { documents: [{ hash: newHash() }] });
    const answers = [
      ...[done, rejected, waiting, cancelled].map((id) => retry(id)),
      retryBatch(batch.body.id),
    ];
    for (const { status, body } of await Promise.all(answers)) {
      expect([status, body.code]).toEqual([409, 9013]);
    }
  });

  it('needs the password again, and survives a wrong one', async () => {
    const pdf = await qpdfRewrite(samplePdf(), ['--encrypt', PASSWORD, 'owner', '256', '--']);
    const id = await expired({
      document: pdfDocument(pdf),
      documentPassword: PASSWORD,
      reason: 'Agreed',
    });
    const vault = new Vault([Buffer.from(stack.env.QGW_MASTER_KEY, 'base64')]);
    const kept = vault.decryptJson((await storedOf(id)).encrypted_options, tenant.workspaceId);
    expect(kept).toEqual({ reason: 'Agreed', hadPassword: true });

    expect((await retry(id)).body).toMatchObject({
      code: 9005,
      details: { reason: 'password-required' },
    });
    expect(await count()).toBe(1);
    expect((await retry(id, { documentPassword: 'wrong' })).body.code).toBe(9005);
    const { body } = await retry(id, { documentPassword: PASSWORD });
    await expectSoundSignature(pdf, await tenant.download(body.id), PASSWORD);
    expect((await retry(id)).body.id).toBe(body.id);
  });

  it('never signs a reference that has been signed since', async () => {
    const [same, other] = [1, 2].map(() => ({ hash: newHash(), reference: randomUUID() }));
    const [ofSame, ofOther] = [
      await expired({ document: same }),
      await expired({ document: other }),
    ];
    const signed = (await tenant.post('/v1/signatures', { document: same })).body;
    await tenant.post('/v1/signatures', { document: { ...other, hash: newHash() } });
    expect((await retry(ofSame)).body).toEqual(signed);
    expect((await retry(ofOther)).body.code).toBe(9008);
    await tenant.delete(`/v1/signatures/${signed.id}`);
    expect([(await retry(ofSame)).status, await count()]).toEqual([410, 4]);
  });

  it('is 410 once erasure or the seventh day has wiped its options and image', async () => {
    const request = { document: pdfDocument(), appearance };
    const [erased, old] = [await expired(request), await expired(request)];
    const before = [await storedOf(erased), await storedOf(old)];
    expect(before[1].retryable_until - before[1].completed_at).toBe(7 * 86_400_000);
    await tenant.delete(`/v1/signatures/${erased}`);
    await stack.sql('UPDATE signatures SET retryable_until = now() WHERE id = $1', [old]);

    for (const [index, reason] of ['erased', 'options-gone'].entries()) {
      const { id, image_blob_id: image } = before[index];
      expect(await retry(id)).toMatchObject({ status: 410, body: { details: { reason } } });
      await expect.poll(() => storedOf(id), SLOWLY).toMatchObject({ encrypted_options: null });
      expect([typeof image, await blobExists(image)]).toEqual(['string', false]);
    }
  });

  it('signs with a renewed credential, and with no other in place of a deleted one', async () => {
    const [first, second] = [await expired(), await expired()];
    const path = `/v1/credentials/${tenant.credential.id}`;
    const renewed = (await tenant.call('PUT', path, { kind: 'sandbox', keyType: 'ec' })).body;
    expect((await retry(first)).body.certificate).toEqual(certificateOf(renewed));
    await tenant.delete(path);
    await tenant.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
    expect((await retry(second)).body).toMatchObject({
      code: 9006,
      details: { reason: 'deleted' },
    });
  });
});

it("retries a batch's expired ones as one new batch, which waits for one retried alone", async () => {
  await pause();
  const documents = [
    pdfDocument(),
    { hash: newHash() },
    pdfDocument(),
    pdfDocument(),
    pdfDocument(),
  ];
  const request = {
    documents,
    priority: 'bulk',
    metadata: { a: '1' },
    callback: { url: receiver.url },
  };
  const { id, signatureIds } = (await tenant.post('/v1/signature-batches', request)).body;
  const [pdf, hash, alone, cancelled, erased] = signatureIds;
  await tenant.post(`/v1/signatures/${cancelled}/cancel`);
  await expireNow(stack, [pdf, hash, alone, erased]);
  await receiver.got(1);
  await tenant.delete(`/v1/signatures/${erased}`);
  await tenant.patch(`/v1/signatures/${hash}`, { metadata: { a: '2' } });
  const early = (await retry(alone)).body.id;

  const answers = await Promise.all([1, 2, 3].map(() => retryBatch(id)));
  const batch = answers[0]!.body;
  expect(answers.map(({ status, body }) => [status, body.id])).toEqual(
    Array(3).fill([202, batch.id]),
  );
  expect(batch).toMatchObject({ status: 'WAIT_SIGN', total: 3, reused: 1 });
  await resume();
  const event = JSON.parse((await receiver.got(2))[1]!.body);
  expect(event.data).toMatchObject({ id: batch.id, status: 'DONE', done: 3 });
  const client = new Quillgate({ url: tenant.url, apiKey: tenant.secret });
  expect(await client.batches.wait(await client.batches.retry(id))).toMatchObject([
    { format: 'pades', priority: 'bulk', metadata: { a: '1' }, batchId: batch.id },
    { format: 'cades', metadata: { a: '2' } },
    { id: early },
  ]);
  expect([(await retry(pdf)).body.id, await count()]).toEqual([batch.signatureIds[0], 8]);
});

it('retries a bulk batch as bulk, though its first member is a reused interactive one', async () => {
  tenant = await createTenant(stack, { limits: { backlog: 1 } });
  await pause();
  const documents = ['a', 'b'].map((reference) => ({ hash: newHash(), reference }));
  await tenant.post('/v1/signatures', { document: documents[0] }, ASYNC);
  const batch = (await tenant.post('/v1/signature-batches', { documents, priority: 'bulk' })).body;
  await expireNow(stack, batch.signatureIds);

  const { status, body } = await retryBatch(batch.id);
  expect([status, body.total]).toEqual([202, 2]);
  const { data } = (await tenant.get(`/v1/signatures?batchId=${body.id}`)).body;
  expect(data.map((each: any) => each.priority)).toEqual(['bulk', 'bulk']);
});

function certificateOf({ subject, notAfter, certificates }: any) {
  const { raw } = new X509Certificate(certificates[0]);
  return { subject, notAfter, sha256: createHash('sha256').update(raw).digest('hex') };
}

it('names the certificate that signed, after a renewal, a deletion and an erasure', async () => {
  const path = `/v1/credentials/${tenant.credential.id}`;
  const before = (await tenant.sign()).body;
  await pause();
  const waiting = (await tenant.signHash()).body;
  expect([before.certificate, waiting.certificate]).toEqual([
    certificateOf(tenant.credential),
    null,
  ]);
  const renewed = (await tenant.call('PUT', path, { kind: 'sandbox', keyType: 'ec' })).body;
  await resume();
  await tenant.ended(waiting.id);
  await tenant.delete(path);
  await tenant.delete(`/v1/signatures/${before.id}`);
  const { data } = (await tenant.get('/v1/signatures')).body;
  expect(data.map((each: any) => each.certificate)).toEqual([
    certificateOf(renewed),
    before.certificate,
  ]);
});
