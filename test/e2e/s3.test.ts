import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { findPostgresProgram } from '../../apps/cli/src/servers/find-program.js';
import { ASYNC, createTenant, form, operatorOf, type Tenant } from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import { type CscStandIn, startCscStandIn } from '../support/csc-stand-in.js';
import { begin } from '../support/raw-request.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Seaweed, seaweedMissing, startSeaweed } from '../support/seaweed.js';
import { type Stack, startStack } from '../support/stack.js';

const PATIENCE = { timeout: 20_000 };

describe.skipIf(seaweedMissing)('content in a bucket', () => {
  let store: Seaweed;
  let provider: CscStandIn;
  let stack: Stack;
  let tenant: Tenant;
  const earlier = { pdf: samplePdf(), id: '' };

  beforeAll(async () => {
    provider = await startCscStandIn();
    const signers = [{ name: 'remote', kind: 'csc', url: provider.url }];
    await Promise.all([
      startSeaweed().then((started) => (store = started)),
      startStack({ workers: 0, env: { QGW_SIGNERS: JSON.stringify(signers) } }).then(
        (started) => (stack = started),
      ),
    ]);
    const first = await createTenant(stack);
    earlier.id = await upload(first, earlier.pdf);
    await stack.apis.pop()!.kill();
    const env = { QGW_S3_URL: store.url };
    const [api] = await Promise.all([stack.startApi(env), stack.startWorker(env)]);
    tenant = Object.assign(first, { url: api.url });
  });
  afterEach(() => store.mend());
  afterAll(() => Promise.all([stack?.stop(), store?.stop(), provider?.close()]));

  async function upload(client: Tenant, pdf: Buffer, name = 'a.pdf'): Promise<string> {
    return (await client.create('/v1/documents', form({ file: new File([pdf], name) }))).id;
  }

  async function signed(client: Tenant, body: object, headers = {}): Promise<string> {
    const { id } = (await client.post('/v1/signatures', body, headers)).body;
    expect((await client.ended(id)).status).toBe('DONE');
    return id;
  }

  async function expectSigned(client: Tenant, id: string, pdf: Buffer) {
    const file = await client.download(id);
    expect(file.subarray(0, pdf.length).equals(pdf)).toBe(true);
    expect(file.includes('/ByteRange', pdf.length)).toBe(true);
  }

  const signer = (verb: string) => operatorOf(stack).post(`/admin/v1/signers/software/${verb}`);
  const sweepNow = () => stack.sql('UPDATE loose_objects SET sweep_at = now()');

  async function dump() {
    const options = { maxBuffer: 2 ** 26 };
    const program = findPostgresProgram('pg_dump');
    return (await promisify(execFile)(program, ['-a', stack.postgres.url], options)).stdout;
  }

  it('counts content in the bucket against the quota until it is erased', async () => {
    const pdf = samplePdf();
    const own = await createTenant(stack, { limits: { 'storage-bytes': pdf.length } });
    const used = async () => (await own.get('/v1/me')).body.storageBytes;
    const id = await upload(own, pdf);
    expect(await used()).toBe(pdf.length);
    expect((await own.sign(pdf)).body.code).toBe(9014);
    await own.delete(`/v1/documents/${id}`);
    expect(await used()).toBe(0);
    await sweepNow();
    await expect.poll(() => stack.sql('SELECT FROM loose_objects'), PATIENCE).toEqual([]);
  });

  it('is ciphertext alone, and is read back in slices beside what Postgres held before', async () => {
    const pdf = samplePdf({ size: 2_500_000 });
    const id = await upload(tenant, pdf);
    const [key, ...others] = await store.keys();
    expect(others).toEqual([`${key}.1`, `${key}.2`]);
    const stored = Buffer.concat(await Promise.all([key!, ...others].map(store.read)));
    const tags = 16 * Math.ceil(pdf.length / 2 ** 16);
    expect([stored.length, stored.includes('/Catalog')]).toEqual([pdf.length + tags, false]);
    expect(await stack.sql('SELECT ciphertext FROM blobs WHERE id = $1', [key])).toEqual([
      { ciphertext: null },
    ]);

    expect((await tenant.get(`/v1/documents/${id}/content`)).bytes.equals(pdf)).toBe(true);
    await expectSigned(tenant, await signed(tenant, { document: { id } }), pdf);
    await expectSigned(tenant, await signed(tenant, { document: { id: earlier.id } }), earlier.pdf);
  });

  it('leaves no name, metadata or content in a dump or the bucket once it is erased', async () => {
    const before = await store.keys();
    const blobIds = async () => (await stack.sql('SELECT id FROM blobs')).map(({ id }) => id);
    const blobsBefore = await blobIds();
    const pdf = samplePdf();
    const id = await upload(tenant, pdf, 'secret-name.pdf');
    const erased = await signed(
      tenant,
      { document: { id }, metadata: { case: 'secret-case' }, reason: 'secret-reason' },
      { 'Idempotency-Key': 'first' },
    );
    const sibling = await signed(tenant, { document: { id, name: 'sibling.pdf' } });
    const verification = (await tenant.post('/v1/verifications', { document: { id } })).body.id;
    const documents = [{ name: 'secret-batch.pdf', content: samplePdf().toString('base64') }];
    await tenant.post('/v1/signature-batches', { documents });
    const [inBatch] = await stack.sql('SELECT id FROM signatures WHERE batch_id IS NOT NULL');
    await tenant.ended(inBatch.id);
    const added = (await blobIds()).filter((blobId) => !blobsBefore.includes(blobId));
    expect(new Set((await dump()).match(/secret-(name|case|batch)/g)).size).toBe(3);

    for (const path of [
      `signatures/${erased}`,
      `signatures/${inBatch.id}`,
      `documents/${id}`,
      `verifications/${verification}`,
    ]) {
      expect((await tenant.delete(`/v1/${path}`)).status).toBe(204);
    }
    expect(await dump()).not.toMatch(/secret-(name|case|batch)/);
    await expect.poll(store.keys, PATIENCE).toHaveLength(before.length + 1);
    await expectSigned(tenant, sibling, pdf);

    await tenant.delete(`/v1/signatures/${sibling}`);
    await expect.poll(store.keys, PATIENCE).toEqual(before);
    expect(added).toHaveLength(5);
    await expect.poll(dump, PATIENCE).not.toMatch(new RegExp(added.join('|')));
  });

  it('goes with its organization, also one deleted during an outage', async () => {
    const before = await store.keys();
    const leaving = await createTenant(stack);
    const id = await upload(leaving, samplePdf(), 'leaving-name.pdf');
    await signed(leaving, { document: { id }, metadata: { case: 'leaving-case' } });
    store.cut();
    await operatorOf(stack).delete(`/admin/v1/organizations/${leaving.organizationId}`);
    const tried = () => stack.sql('SELECT FROM loose_objects WHERE doomed AND sweep_at > now()');
    await expect.poll(tried, PATIENCE).toHaveLength(1);
    expect(await dump()).not.toContain('leaving-');

    store.mend();
    await sweepNow();
    await expect.poll(store.keys, PATIENCE).toEqual(before);
  });

  it('is deleted if its request was refused', async () => {
    const document = (pdf: Buffer) => ({ content: pdf.toString('base64'), reference: 'taken' });
    await signed(tenant, { document: document(samplePdf()) });
    const before = await store.keys();
    const refused = await tenant.post('/v1/signatures', { document: document(samplePdf()) });
    expect(refused.body.code).toBe(9008);
    await expect.poll(store.keys, PATIENCE).toEqual(before);
    await expect.poll(() => stack.sql('SELECT FROM loose_objects'), PATIENCE).toEqual([]);
  });

  it('is swept if its process died, and can never be committed after that', async () => {
    const before = await store.keys();
    const api = await stack.startApi({ QGW_S3_URL: store.url });
    const upload = begin(tenant.at(api), { 'Content-Length': 9_000_000 });
    await upload.send(`{"content":"${'A'.repeat(2_000_000)}`);
    await expect.poll(store.keys, PATIENCE).toHaveLength(before.length + 1);
    await stack.apis.pop()!.kill();
    const [{ id }] = await stack.sql('SELECT id FROM loose_objects WHERE NOT doomed');
    expect(await stack.sql('SELECT doom_objects($1, 10, 30)', ['bucket'])).toEqual([]);
    expect(await store.keys()).toContain(id);

    await stack.sql('UPDATE loose_objects SET doomed = true');
    await expect(stack.sql(`SELECT adopt_object($1)`, [id])).rejects.toThrow('swept');
    await stack.sql('UPDATE loose_objects SET doomed = false, sweep_at = now()');
    await expect.poll(store.keys, PATIENCE).toEqual(before);
  });

  it('in an outage is a 503 that creates nothing, while accepted signatures wait', async () => {
    const neighbour = await createTenant(stack);
    const pdf = samplePdf();
    await signer('pause');
    const { id } = (await tenant.sign(pdf, {}, ASYNC)).body;
    const rows = () => stack.sql('SELECT id FROM signatures UNION SELECT id FROM blobs ORDER BY 1');
    const before = await rows();
    store.cut();

    const retry = () => tenant.sign(samplePdf({ text: 'a' }), {}, { 'Idempotency-Key': 'outage' });
    const { status, body, headers } = await retry();
    expect([status, body.details]).toEqual([503, { reason: 'storage' }]);
    expect(headers.get('QGW-Should-Retry')).toBe('true');
    expect(await rows()).toEqual(before);

    // Every start of a signature takes one turn.
    const turn = async () => Number((await stack.sql('SELECT max(turn) FROM lanes'))[0].max);
    const first = await turn();
    await signer('resume');
    await expect.poll(turn, PATIENCE).toBeGreaterThan(first);
    await new Promise((resolve) => setTimeout(resolve, 1000));
    expect((await turn()) - first).toBeLessThan(4);
    expect((await neighbour.signHash()).body.status).toBe('DONE');
    expect((await tenant.get(`/v1/signatures/${id}`)).body.status).toBe('WAIT_SIGN');

    store.mend();
    await tenant.ended(id);
    await expectSigned(tenant, id, pdf);
    expect((await retry()).body.status).toBe('DONE');
  });

  it('lets a large document wait for the end of an outage, too', async () => {
    const pdf = samplePdf({ size: 3_000_000 });
    await signer('pause');
    const { id } = (await tenant.sign(pdf, {}, ASYNC)).body;
    store.cut();
    const turn = async () => Number((await stack.sql('SELECT max(turn) FROM lanes'))[0].max);
    const first = await turn();
    await signer('resume');
    await expect.poll(turn, PATIENCE).toBeGreaterThan(first + 2);

    store.mend();
    await tenant.ended(id);
    await expectSigned(tenant, id, pdf);
  });

  it("keeps a remote signer's result that arrives during an outage", async () => {
    const remote = await provider.addCredential({ keyType: 'ec' });
    const client = await createTenant(stack, { credential: remote.body('remote') });
    const pdf = samplePdf({ size: 1_200_000 });
    provider.hold();
    const { id } = (await client.sign(pdf, {}, ASYNC)).body;
    await expect.poll(() => provider.open, PATIENCE).toBe(1);
    store.cut();
    provider.release();

    expect((await client.ended(id)).status).toBe('DONE');
    expect((await client.get(`/v1/signatures/${id}/content`)).status).toBe(503);
    store.mend();
    await expectSigned(client, id, pdf);
    expect(provider.calls).toHaveLength(1);
  });

  it('stops a start without the bucket, with another, or with a wrong secret', async () => {
    const settings = [
      undefined,
      `${store.url}/other`,
      store.url.replace('@', 'x@'),
      store.url.replace('/content', ''),
    ];
    const starts = await Promise.all(
      settings.map((QGW_S3_URL) => runCommand(['worker'], { ...stack.env, PORT: '0', QGW_S3_URL })),
    );
    expect(starts.map(({ code }) => code)).toEqual([1, 1, 1, 1]);
    expect(starts.map(({ output }) => output)).toEqual([
      expect.stringContaining('QGW_S3_URL: is required'),
      expect.stringContaining('QGW_S3_URL: the stored content is not in'),
      expect.stringMatching(/QGW_S3_URL: cannot use .*403 SignatureDoesNotMatch/),
      expect.stringContaining('QGW_S3_URL: must be a URL like'),
    ]);
    const logs = [...stack.apis, ...stack.workers].map((each) => each.logs());
    const printed = [...logs, ...starts.map(({ output }) => output)].join();
    expect(printed).not.toContain(store.secretAccessKey.slice(0, 24));
    expect(printed).not.toContain('test-key');
  });
});
