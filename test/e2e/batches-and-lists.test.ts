import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Quillgate } from '#client';
import { createTenant, newHash, operatorOf, type Tenant } from '../support/api-client.js';
import { expireNow } from '../support/expire-now.js';
import { qpdfObjects } from '../support/pdf-validators.js';
import { samplePng } from '../support/sample-images.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const MAIN = resolve(import.meta.dirname, '../../dist/apps/cli/src/main.js');
const BATCHES = '/v1/signature-batches';
const pdf = samplePdf();
const content = pdf.toString('base64');
const run = promisify(execFile);

let stack: Stack;
let folder: Awaited<ReturnType<typeof temporaryFolder>>;
let tenant: Tenant;
let client: Quillgate;

const signer = (action: string) => operatorOf(stack).post(`/admin/v1/signers/software/${action}`);
const command = (...args: string[]) =>
  run(process.execPath, [MAIN, ...args], {
    env: { QGW_URL: tenant.url, QGW_API_KEY: tenant.secret },
  });

async function ended(documents: object[], options: object = {}) {
  const { status, body } = await tenant.post(BATCHES, { documents, ...options });
  expect(status, body.message).toBe(202);
  await Promise.all(body.signatureIds.map((id: string) => tenant.ended(id)));
  return body as { id: string; signatureIds: string[] };
}

beforeAll(async () => {
  [stack, folder] = await Promise.all([startStack(), temporaryFolder()]);
});
beforeEach(async () => {
  tenant = await createTenant(stack);
  client = new Quillgate({ url: tenant.url, apiKey: tenant.secret });
});
afterEach(() => signer('resume'));
afterAll(async () => {
  await stack?.stop();
  await folder?.remove();
});

it('names every reference in conflict, and accepts nothing', async () => {
  const documents = (...references: string[]) =>
    references.map((reference) => ({ reference, hash: newHash() }));
  const first = documents('b', 'same', 'a');
  const { signatureIds } = await ended(first);
  const { status, body } = await tenant.post(BATCHES, {
    documents: [first[1], ...documents('b', 'new', 'a')],
  });
  const conflicts = [
    { reference: 'b', signatureId: signatureIds[0] },
    { reference: 'a', signatureId: signatureIds[2] },
  ];
  expect([status, body.code]).toEqual([422, 9008]);
  expect(body.details).toEqual({ reason: 'reference-taken', ...conflicts[0], conflicts });
  expect((await tenant.get('/v1/signatures')).body.data).toHaveLength(3);

  const within = await tenant.post(BATCHES, { documents: documents('x', 'y', 'x', 'y') });
  expect(within.body.details.fields).toMatchObject([
    { field: 'documents.2.reference' },
    { field: 'documents.3.reference' },
  ]);
});

describe("a document's own options", () => {
  const image = samplePng().toString('base64');
  const box = (x: number, more?: object) => ({ x, y: 50, width: 100, height: 40, ...more });
  const documents = [
    { content, appearance: box(111, { image }), metadata: { own: '1' }, reference: 'own' },
    { content },
    { content, appearance: box(333, { text: 'Mine' }), metadata: {} },
  ];
  const blobCount = async () =>
    (await stack.sql('SELECT FROM blobs WHERE organization_id = $1', [tenant.organizationId]))
      .length;

  /** The left edge of a signature's box, and whether it shows an image. */
  async function stampOf(id: string) {
    const signed = await tenant.download(id);
    const objects = JSON.stringify(await qpdfObjects(signed));
    return [Number(/"\/Rect":\[([\d.]+)/.exec(objects)![1]), signed.includes('/Image', pdf.length)];
  }

  it("replace the batch's, count for a reference, and leave no image behind", async () => {
    const options = { appearance: box(222, { image }), metadata: { shared: '1' } };
    const { signatureIds } = await ended(documents, options);
    expect(await Promise.all(signatureIds.map(stampOf))).toEqual([
      [111, true],
      [222, true],
      [333, false],
    ]);
    const signatures = await Promise.all(signatureIds.map((id) => tenant.ended(id)));
    expect(signatures.map(({ metadata }) => metadata)).toEqual([{ own: '1' }, { shared: '1' }, {}]);

    expect((await ended([documents[0]!])).signatureIds).toEqual([signatureIds[0]]);
    const moved = { ...documents[0], appearance: box(112, { image }) };
    expect((await tenant.post(BATCHES, { documents: [moved] })).status).toBe(422);
    for (const id of signatureIds) await tenant.delete(`/v1/signatures/${id}`);
    expect(await blobCount()).toBe(0);
  });

  it('stay with their documents through a retry', async () => {
    await signer('pause');
    const sources = documents.map((document) => ({ ...document, content: pdf }));
    const { id, signatureIds } = await client.batches.create(sources);
    await expireNow(stack, signatureIds);
    await signer('resume');
    const retried = (await client.batches.retry(id)).signatureIds;
    await Promise.all(retried.map((each) => tenant.ended(each)));
    expect(await Promise.all(retried.map(stampOf))).toEqual([
      [111, true],
      [0, false],
      [333, false],
    ]);
  });

  it('are refused where the format draws nothing', async () => {
    const { status, body } = await tenant.post(BATCHES, { documents, format: 'cades' });
    expect([status, body.message]).toEqual([
      400,
      expect.stringContaining('documents.0.appearance'),
    ]);
  });
});

describe('the ZIP of a batch', () => {
  it('has each signed file once, under a safe name, and nothing that failed or was erased', async () => {
    const padding = `%${randomBytes(1 << 20).toString('hex')}\n`;
    const large = Buffer.concat([
      pdf,
      Buffer.from(padding),
      pdf.subarray(pdf.lastIndexOf('startxref')),
    ]);
    const twice = { content, name: 'Ü.pdf', reference: 'twice' };
    const { id, signatureIds } = await ended([
      twice,
      { content: large.toString('base64'), name: 'ü.PDF' },
      { hash: newHash(), name: '..\\NUL' },
      { content: 'YQ==', name: 'failed.pdf' },
      { content, name: 'erased.pdf' },
      twice,
    ]);
    await tenant.delete(`/v1/signatures/${signatureIds[4]}`);
    const path = join(folder.path, 'batch.zip');
    await expect(command('download', id, '--out', path)).rejects.toMatchObject({
      code: 1,
      stdout: '3 saved, 2 left out.\n',
      stderr: expect.stringMatching(/failed\.pdf\n.*ERASED/),
    });

    await run('unzip', ['-t', path]);
    const script = `import hashlib, json, sys, zipfile
z = zipfile.ZipFile(sys.argv[1])
# A stream's reader finds the end of an entry whose size comes last (flag 8) only if it is deflated.
assert [(i.flag_bits & 8, i.compress_type) for i in z.infolist()] == [(0, 0), (8, 8), (0, 0)]
assert all(i.compress_size >= i.file_size for i in z.infolist())
print(json.dumps([[i.filename, i.comment.decode(), hashlib.sha256(z.read(i)).hexdigest()] for i in z.infolist()]))`;
    const expected = ['Ü.pdf', 'ü (2).PDF', '__NUL.p7s'].map(async (name, index) => {
      const signature = await tenant.ended(signatureIds[index]!);
      return [name, signature.id, signature.result.sha256];
    });
    const { stdout } = await run('python3', ['-c', script, path]);
    expect(JSON.parse(stdout)).toEqual(await Promise.all(expected));

    const { headers, bytes } = await tenant.get(`${BATCHES}/${id}/content`);
    expect(headers.get('content-type')).toBe('application/zip');
    expect(bytes.equals(readFileSync(path))).toBe(true);
    const known = { 'If-None-Match': headers.get('etag')! };
    expect((await tenant.get(`${BATCHES}/${id}/content`, known)).status).toBe(304);
    await tenant.delete(`/v1/signatures/${signatureIds[0]}`);
    expect((await tenant.get(`${BATCHES}/${id}/content`, known)).status).toBe(200);
  });

  it('is refused while the batch waits, and when it has no file', async () => {
    const statusOf = async (id: string) => (await tenant.get(`${BATCHES}/${id}/content`)).status;
    await signer('pause');
    const { id, signatureIds } = await client.batches.create([pdf]);
    expect(await statusOf(id)).toBe(409);
    await signer('resume');
    await tenant.ended(signatureIds[0]!);
    await tenant.delete(`/v1/signatures/${signatureIds[0]}`);
    expect(await statusOf(id)).toBe(410);
    expect(await statusOf((await ended([{ content: 'YQ==' }])).id)).toBe(409);
  });
});

describe('the filters of a list', () => {
  const idsOf = async (query: string) => {
    const { status, body } = await tenant.get(`/v1/signatures?${query}`);
    expect(status, body.message).toBe(200);
    return body.data.map(({ id }: any) => id);
  };

  it('follow a change of metadata, and forget what is erased', async () => {
    const termsOf = (id: string) =>
      stack.sql('SELECT FROM metadata_terms WHERE signature_id = $1', [id]);
    const { id } = (await tenant.signHash({ metadata: { 'a[]': 'é&', b: '' } })).body;
    await (await createTenant(stack)).signHash({ metadata: { b: '' } });
    expect((await command('list', '--metadata', 'a[]=é&')).stdout).toMatch(
      new RegExp(`^${id}.*\n$`),
    );
    expect(await idsOf('metadata[b]=')).toEqual([id]);
    await tenant.patch(`/v1/signatures/${id}`, { metadata: { b: '2' } });
    expect([await idsOf('metadata[b]='), await idsOf('metadata[b]=2')]).toEqual([[], [id]]);
    expect(await termsOf(id)).toHaveLength(1);
    await tenant.delete(`/v1/signatures/${id}`);
    expect(await termsOf(id)).toEqual([]);
  });

  it.each([
    'errorCode=x',
    'metadata[]=1',
    'metadata[a]=1&metadata[a]=2',
    'metadata=1',
    'search=%00',
  ])('refuse %s', async (query) => {
    expect((await tenant.get(`/v1/signatures?${query}`)).status).toBe(400);
  });

  it('find what a plain scan finds, alone and in pairs, page by page', async () => {
    const { id } = (await tenant.signHash()).body;
    await stack.sql(
      `INSERT INTO signatures SELECT copy.* FROM signatures s, generate_series(1, 400) n,
         jsonb_populate_record(s, jsonb_build_object(
           'id', s.id || lpad(n::text, 3, '0'), 'result_blob_id', NULL,
           'created_at', s.created_at - n / 7 * interval '1 second',
           'reference', CASE WHEN n % 97 = 0 THEN '5%_' WHEN n > 250 THEN 'old-' ELSE '50-' END || n,
           'metadata', jsonb_build_object('odd', (n % 2)::text, 'era', (n / 150)::text),
           'status', CASE WHEN n % 6 = 0 THEN 'ERROR' ELSE 'DONE' END,
           'error', CASE WHEN n % 6 = 0 THEN jsonb_build_object('code', 9005 + n % 4) END
         )) copy WHERE s.id = $1`,
      [id],
    );
    const filters: [object, string][] = [
      [{ status: 'ERROR' }, `status = 'ERROR'`],
      [{ errorCode: 9007 }, `error -> 'code' = '9007'`],
      [{ metadata: { odd: '1' } }, `metadata ->> 'odd' = '1'`],
      [{ metadata: { odd: '0', era: '2' } }, `metadata @> '{"odd": "0", "era": "2"}'`],
      [{ search: 'old-' }, `starts_with(reference, 'old-')`],
      [{ search: '5%_' }, `starts_with(reference, '5%_')`],
      [{ search: id }, `id = '${id}'`],
      [{ apiKeyId: tenant.apiKeyId }, 'true'],
    ];
    for (const [place, [one, oneSql]] of filters.entries()) {
      for (const [other, otherSql] of filters.slice(place)) {
        if (one !== other && Object.keys(one)[0]! in other) continue;
        const expected = await stack.sql<{ id: string }>(
          `SELECT id FROM signatures WHERE workspace_id = $1 AND ${oneSql} AND ${otherSql}
           ORDER BY created_at DESC, id DESC LIMIT 12`,
          [tenant.workspaceId],
        );
        const found = [];
        for await (const { id } of client.signatures.list({ ...one, ...other, limit: 3 })) {
          if (found.push({ id }) === 12) break;
        }
        expect(found, `${oneSql} AND ${otherSql}`).toEqual(expected);
      }
    }
  });
});
