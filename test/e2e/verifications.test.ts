import { X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Quillgate } from '#client';
import { Deadline } from '#lifecycle';
import { Examiner } from '../../libs/7-features/verifications/src/examiner.js';
import { bundleRoots } from '../../libs/7-features/verifications/src/root-bundle.js';
import {
  type ApiClient,
  createTenant,
  form,
  operatorOf,
  type Tenant,
} from '../support/api-client.js';
import { withoutBackgroundChecks } from '../support/background-checks.js';
import { runCommand } from '../support/command.js';
import { corpus } from '../support/corpus.js';
import { openssl } from '../support/openssl-pki.js';
import { httpSources, RevocationStandIn } from '../support/openssl-revocation.js';
import { TIMESTAMPING, TimestampStandIn } from '../support/openssl-tsa.js';
import { qpdfRewrite } from '../support/pdf-validators.js';
import { textLines } from '../support/rendered-page.js';
import { onePagePdf, samplePdf, streamObject } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { storedText } from '../support/stored-text.js';
import { flippedByte, replacedPage } from '../support/tampered-pdfs.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const PATH = '/v1/verifications';
const PASSWORD = 'sésame-ouvre-toi';
const SIGNER = 'Verified Test Signer';
const SLOWLY = { timeout: 30_000 };

let pki: RevocationStandIn;
let authority: TimestampStandIn;
let stack: Stack;
/** Signs under the stand-in's root, and trusts it. */
let tenant: Tenant;
let signed: Buffer;

beforeAll(async () => {
  pki = await RevocationStandIn.start();
  authority = await TimestampStandIn.start(await pki.issue({ extensions: TIMESTAMPING }));
  stack = await startStack({
    env: { QGW_TSA_URL: authority.url, QGW_OUTBOUND_ALLOW: '127.0.0.1/32', QGW_LOG_LEVEL: 'debug' },
  });
  tenant = await trusting(await certifiedTenant());
  signed = await signedBy(tenant);
  await withoutBackgroundChecks(stack);
});
afterAll(async () => {
  await stack?.stop();
  await Promise.all([pki?.stop(), authority?.stop()]);
});

async function certifiedTenant(by = pki) {
  const identity = await by.issue({ commonName: SIGNER });
  const { privateKeyPem: privateKey, chainPem: certificates } = identity;
  const credential = { kind: 'pem', privateKey, certificates };
  return Object.assign(await createTenant(stack, { credential }), { identity });
}

const newTenant = () => createTenant(stack, { credential: null });

async function trusting<Client extends ApiClient>(client: Client, root = pki.rootPem) {
  expect((await client.patch('/v1/settings', { trustedRoots: [root] })).status).toBe(200);
  return client;
}

async function signedBy(client: ApiClient, file = samplePdf(), options: object = {}) {
  const { status, body } = await client.sign(file, options);
  expect(status, body.message).toBe(200);
  return client.download(body.id);
}

/** The sample's text stands about 115 points from the top. */
const stampedAt = (y: number) =>
  signedBy(tenant, signed, { appearance: { x: 70, y, width: 100, height: 25, text: '90,000' } });

function send(client: ApiClient, file: Buffer, options: object = {}, key?: string) {
  const document = { name: 'confidential.pdf', content: file.toString('base64') };
  return client.post(PATH, { document, ...options }, key ? { 'Idempotency-Key': key } : {});
}

async function reportOf(client: ApiClient, file: Buffer, options?: object) {
  const { status, body } = await send(client, file, options);
  expect(status, body.message).toBe(200);
  return body;
}

const codesOf = (report: any) =>
  report.signatures.flatMap(({ reasons }: any) => reasons.map(({ code }: any) => code));
const usageOf = async (client: ApiClient) => (await client.get('/v1/usage')).body.verifications;
const encrypted = () => qpdfRewrite(samplePdf(), ['--encrypt', PASSWORD, 'owner', '256', '--']);

it.skipIf(corpus.length === 0)(
  "gives other people's files their labels, and no 500",
  async () => {
    // It trusts no root, so nothing that these files name is fetched.
    const stranger = await newTenant();
    for (const { file, verify, password, read } of corpus) {
      const { status, body } = await send(stranger, read(), { documentPassword: password });
      const [label, count] = verify.split(':');
      const verdict = { unsigned: 'UNSIGNED', invalid: 'INVALID', intact: 'INDETERMINATE' }[label!];
      expect.soft([200, 422], file).toContain(status);
      if (label) expect.soft(body.verdict, file).toBe(verdict);
      if (!count) continue;
      const intact = body.signatures?.map((entry: any) => entry.intact);
      expect.soft(intact, file).toEqual(Array(Number(count)).fill(true));
      expect.soft(JSON.stringify(body), file).not.toMatch(/"(forbidden|unrecognised)"/);
    }
  },
  120_000,
);

describe('what the service signs', () => {
  it.each(['B', 'T', 'LT', 'LTA'])('twice at level %s is valid once trusted', async (level) => {
    const file = await signedBy(tenant, await signedBy(tenant, samplePdf(), { level }), { level });
    const reader = await newTenant();
    expect((await reportOf(reader, file)).verdict).toBe('INDETERMINATE');

    const report = await reportOf(await trusting(reader), file);
    expect(report.verdict, JSON.stringify(report)).toBe('VALID');
    const signer = { subject: expect.stringContaining(SIGNER) };
    const entry = { verdict: 'VALID', intact: true, trusted: true, level, signer };
    expect(report.signatures.filter(({ kind }: any) => kind === 'signature')).toMatchObject([
      { ...entry, coversWholeDocument: false },
      entry,
    ]);
    expect(report.signatures).toHaveLength(level === 'LTA' ? 4 : 2);
  });

  it('is invalid once it has been changed', async () => {
    expect(codesOf(await reportOf(tenant, flippedByte(signed)))).toEqual(['content-changed']);
    expect(await reportOf(tenant, replacedPage(signed))).toMatchObject({
      verdict: 'INVALID',
      signatures: [{ intact: true, laterChanges: [{ kind: 'page-content' }] }],
    });
  });

  it('is indeterminate under a stamp that covers its text, and valid beside one', async () => {
    expect(await reportOf(tenant, await stampedAt(300))).toMatchObject({ verdict: 'VALID' });
    const covered = { code: 'content-covered', places: [{ page: 1 }] };
    expect(await reportOf(tenant, await stampedAt(105))).toMatchObject({
      verdict: 'INDETERMINATE',
      signatures: [{ intact: true, reasons: [covered] }, { verdict: 'VALID' }],
    });
  });

  it('is refused if a page takes minutes to draw, and leaves the thread free', async () => {
    const content = Buffer.from(`/Veil gs ${'0 0 m 595 9 l 595 842 l 0 833 l f '.repeat(100_000)}`);
    const slow = onePagePdf({
      page: '/Contents 4 0 R /Resources << /ExtGState << /Veil << /ca 0.5 >> >> >>',
      objects: [streamObject('', content)],
    });
    const appearance = { x: 50, y: 50, width: 400, height: 400 };
    const file = await signedBy(tenant, await signedBy(tenant, slow), { appearance });
    expect(await send(tenant, file)).toMatchObject({
      status: 422,
      body: { message: expect.stringContaining('10 seconds'), details: { reason: 'too-complex' } },
    });
    expect(await reportOf(tenant, await stampedAt(300))).toMatchObject({ verdict: 'VALID' });
  });

  it('is opened by its password, which is kept nowhere', async () => {
    const file = await signedBy(tenant, await encrypted(), { documentPassword: PASSWORD });
    expect((await send(tenant, file)).body.details).toEqual({ reason: 'password-required' });
    const { body } = await send(tenant, file, { documentPassword: PASSWORD }, 'encrypted');
    expect(body.verdict).toBe('VALID');
    const kept = (await storedText(stack)) + stack.apis[0]!.logs();
    for (const form of [PASSWORD, Buffer.from(PASSWORD).toString('hex')]) {
      expect(kept).not.toContain(form);
    }
  });

  it('with a sandbox credential is not trusted outside quillgate dev', async () => {
    const sandboxed = await createTenant(stack);
    const report = await reportOf(sandboxed, await signedBy(sandboxed));
    expect(codesOf(report)).toEqual(['chain-untrusted']);
  });
});

it('takes a detached signature as DER or PEM, in JSON or in a form', async () => {
  const content = Buffer.from('Any file');
  const der = await signedBy(tenant, content, { format: 'cades' });
  const pem = await openssl('cms -cmsout -inform DER -in der -outform PEM', { der });
  const texts = [der.toString('base64'), pem.toString('base64'), pem.toString()];
  for (const signature of texts) {
    expect((await reportOf(tenant, content, { signature })).verdict).toBe('VALID');
  }
  for (const signature of [...texts, new File([der], 'a.p7s'), new File([pem], 'a.pem')]) {
    const { body } = await tenant.post(PATH, form({ signature, file: new File([content], 'a') }));
    expect(body.verdict, body.message).toBe('VALID');
  }
  const other = await reportOf(tenant, Buffer.from('Another'), { signature: texts[0] });
  expect(other.verdict).toBe('INVALID');
});

it('takes an unsigned CMS for no PDF, but for a file that a detached signature can cover', async () => {
  const p7m = await openssl('cms -data_create -binary -in pdf -outform DER', { pdf: samplePdf() });
  const verifying = await tenant.post(PATH, { document: { content: p7m.toString('base64') } });
  for (const { status, body } of [verifying, await tenant.sign(p7m)]) {
    expect([status, body.code, body.details.reason]).toEqual([422, 9005, 'not-a-pdf']);
    expect(body.message).toContain('CMS');
  }
  const signature = (await signedBy(tenant, p7m, { format: 'cades' })).toString('base64');
  expect((await reportOf(tenant, p7m, { signature })).verdict).toBe('VALID');
  expect((await tenant.sign(p7m, { format: 'raw' })).body.status).toBe('DONE');
});

it('verifies an upload, and leaves it as it was', async () => {
  const client = new Quillgate({ url: tenant.url, apiKey: tenant.secret });
  const { id, sha256, size } = await client.documents.create({ name: 'a.pdf', content: signed });
  const verification = await client.verify({ id });
  expect(verification).toMatchObject({
    verdict: 'VALID',
    document: { name: 'a.pdf', size, sha256 },
  });
  expect(await client.verifications.get(verification.id)).toEqual(verification);
  expect((await tenant.get(`/v1/documents/${id}/content`)).bytes).toEqual(signed);
  expect((await (await newTenant()).post(PATH, { document: { id } })).status).toBe(404);
  await client.documents.delete(id);
  expect((await tenant.post(PATH, { document: { id } })).status).toBe(410);
});

it('names what is wrong with a request, and uses neither key nor usage for it', async () => {
  const client = await newTenant();
  for (const file of [Buffer.from('Not a PDF'), Buffer.alloc(0)]) {
    const { status, body } = await send(client, file, {}, 'key');
    expect([status, body.code, body.details.reason]).toEqual([422, 9005, 'not-a-pdf']);
  }
  for (const [field, body] of [
    ['document', { document: {} }],
    ['document', { document: { id: 'doc_1', content: 'YQ==' } }],
    ['signature', { document: { content: 'YQ==' }, signature: '?' }],
    ['signature', form({ file: 'a', signature: new File([], 'a.p7s') })],
    ['signature', form({ file: 'a', signature: ['YQ==', 'YQ=='] })],
  ] as const) {
    expect((await client.post(PATH, body)).body.details.fields).toMatchObject([{ field }]);
  }
  expect(await usageOf(client)).toBe(0);
  expect((await send(client, samplePdf(), {}, 'key')).body.verdict).toBe('UNSIGNED');
});

describe('revocation sources', () => {
  it('are asked only about a trusted chain, and once', async () => {
    const signer = await certifiedTenant();
    const file = await signedBy(signer);
    pki.revoke(signer.identity.certificatePem);
    pki.requests.length = 0;
    expect(codesOf(await reportOf(signer, file))).toEqual(['chain-untrusted']);
    expect(pki.requests).toEqual([]);

    await trusting(signer);
    expect(codesOf(await reportOf(signer, file))).toEqual(['certificate-revoked']);
    expect((await reportOf(signer, file)).verdict).toBe('INVALID');
    expect(pki.requests.filter((path) => path.startsWith('/inter'))).toEqual([
      '/intermediate/ocsp',
    ]);
  });

  it('cost a second pass only while an organization is new to their answers', async () => {
    const kept = new Map<string, Buffer>();
    const examiner = new Examiner({
      cache: { get: (key: string) => kept.get(key), set: kept.set.bind(kept) },
      fetch: (_: string, query: never) => httpSources.fetch(query),
      askedAt: Date.now,
    } as never);
    async function passesFor(organizationId: string, root = pki.rootPem) {
      let passes = 0;
      const { verdict } = await examiner.examine({
        organizationId,
        load: () => Promise.resolve(Buffer.from(signed)),
        terms: { roots: bundleRoots(root ? [new X509Certificate(root).raw] : []) },
        inTurn: (work) => work((task: any, file, input) => (passes++, task.run(file, input))),
        deadline: Deadline.in(20_000),
      });
      return { verdict, hasOnePass: passes === 1 };
    }
    expect(await passesFor('a')).toEqual({ verdict: 'VALID', hasOnePass: false });
    expect(await passesFor('a')).toEqual({ verdict: 'VALID', hasOnePass: true });
    expect(await passesFor('a', '')).toEqual({ verdict: 'INDETERMINATE', hasOnePass: true });
    expect(await passesFor('b')).toEqual({ verdict: 'VALID', hasOnePass: false });
    kept.clear();
    expect(await passesFor('a')).toEqual({ verdict: 'VALID', hasOnePass: false });
  });

  it('are asked again about a signature that is newer than their last answer', async () => {
    const signer = await trusting(await certifiedTenant());
    const stamped = () => signedBy(signer, samplePdf(), { level: 'T' });
    expect((await reportOf(signer, await stamped())).verdict).toBe('VALID');
    const file = await stamped();
    pki.revoke(signer.identity.certificatePem);
    expect(codesOf(await reportOf(signer, file))).toEqual(['certificate-revoked']);
  });

  it('fall back on the CRL, and leave a doubt if that fails too', async () => {
    const file = await signedBy(await certifiedTenant());
    onTestFinished(() => void (pki.failing = () => false));
    pki.failing = () => true;
    const report = await reportOf(tenant, file);
    expect([report.verdict, ...codesOf(report)]).toEqual(['INDETERMINATE', 'revocation-unknown']);
    pki.failing = (path) => path.endsWith('ocsp');
    expect((await reportOf(tenant, file)).verdict).toBe('VALID');
  });

  it("that hang hold up no one else, and fill only their own organization's queue", async () => {
    const hanging = await RevocationStandIn.start();
    onTestFinished(() => hanging.stop());
    const stuck = await trusting(await certifiedTenant(hanging), hanging.rootPem);
    const file = await signedBy(stuck);
    hanging['answer'] = () => new Promise(() => {});

    const answered: any[] = [];
    const calls = Array.from({ length: 70 }, async (_, index) => {
      const key = `key-${index}`;
      // The process as a whole may shed some of so sudden a burst.
      let answer;
      do answer = await send(stuck, file, {}, key);
      while (answer.status === 503 && !answer.body.message.includes('verifications'));
      answered.push({ key, ...answer });
    });
    await expect.poll(() => answered.length, SLOWLY).toBe(6);
    await expect.poll(() => hanging.requests.length, SLOWLY).toBeGreaterThan(0);
    expect((await reportOf(tenant, signed)).verdict).toBe('VALID');
    const refused = [...answered];
    expect(refused.map(({ status, body }) => [status, body.code])).toEqual(
      Array(6).fill([503, 9010]),
    );
    expect(refused[0].headers.get('retry-after')).toBe('2');
    const open = calls
      .map((_, index) => `key-${index}`)
      .find((key) => !refused.some((each) => each.key === key));
    expect((await send(stuck, file, {}, open)).status).toBe(409);

    await hanging.stop();
    await Promise.all(calls);
    const reports = answered.filter(({ status }) => status === 200);
    expect(new Set(reports.map(({ body }) => body.verdict))).toEqual(new Set(['INDETERMINATE']));
    expect(await usageOf(stuck)).toBe(reports.length);
    expect((await send(stuck, samplePdf(), {}, refused[0].key)).status).toBe(200);
  }, 60_000);
});

describe('a verification', () => {
  it('has the chains, their revocation evidence, and where each revision ends', async () => {
    const first = await signedBy(tenant, samplePdf(), { level: 'LT' });
    const file = await signedBy(tenant, first);
    const [older, newer] = (await reportOf(tenant, file)).signatures;
    const good = { status: 'good', source: 'ocsp', thisUpdate: expect.any(String) };
    expect(older).toMatchObject({ indication: 'TOTAL-PASSED', subIndication: null });
    expect(older.chain[0]).toMatchObject({
      ...older.signer,
      revocation: { ...good, embedded: true },
    });
    expect(older.chain.at(-1)).toMatchObject({ trustAnchor: true, revocation: null });
    expect(older.timestampChain.at(-1)).toEqual(older.chain.at(-1));
    expect(newer).toMatchObject({ revisionEnd: file.length, timestampChain: [] });
    expect((await reportOf(tenant, file.subarray(0, older.revisionEnd))).signatures).toMatchObject([
      { intact: true, coversWholeDocument: true },
    ]);

    const [fetched] = (await reportOf(tenant, signed)).signatures;
    expect(fetched.chain[0].revocation).toMatchObject({ ...good, embedded: false });
    const [untrusted] = (await reportOf(await newTenant(), signed)).signatures;
    expect(untrusted.subIndication).toBe('NO_CERTIFICATE_CHAIN_FOUND');
    expect(untrusted.chain.at(-1)).toMatchObject({ trustAnchor: false, revocation: null });
  });

  it('has a PDF report for its own workspace, until it is erased', async () => {
    const { id, document } = await reportOf(tenant, signed);
    const path = `${PATH}/${id}/report`;
    const { headers, bytes } = await tenant.get(path);
    expect(headers.get('content-type')).toBe('application/pdf');
    expect(textLines(bytes)).toEqual(expect.arrayContaining([SIGNER, document.sha256]));
    expect((await (await newTenant()).get(path)).status).toBe(404);
    await tenant.delete(`${PATH}/${id}`);
    expect((await tenant.get(path)).status).toBe(410);
  });

  it('is replayed as it was, and counted once', async () => {
    const client = await newTenant();
    const first = await send(client, signed, {}, 'key');
    const again = await send(await trusting(client), signed, {}, 'key');
    expect(again.headers.get('idempotent-replayed')).toBe('true');
    expect(again.body).toEqual(first.body);
    expect(first.headers.get('ratelimit-policy')).toContain('"verify-key"');
    for (const other of [{ signature: 'YQ==' }, { documentPassword: 'a' }]) {
      expect((await send(client, signed, other, 'key')).body.code).toBe(9008);
    }
    expect((await send(client, flippedByte(signed), {}, 'key')).body.code).toBe(9008);
    const { body } = await client.get('/v1/usage');
    expect([body.verifications, body.days.at(-1).verifications]).toEqual([1, 1]);
  });

  it('keeps its own report, key and unit among others that are sent with it', async () => {
    const client = await trusting(await newTenant());
    const files = [signed, samplePdf(), flippedByte(signed), signed, samplePdf(), signed];
    const sendAll = () => Promise.all(files.map((file, at) => send(client, file, {}, `key${at}`)));
    const first = (await sendAll()).map(({ body }) => body);
    expect(first.map(({ verdict }) => verdict).join()).toBe(
      'VALID,UNSIGNED,INVALID,VALID,UNSIGNED,VALID',
    );
    expect((await sendAll()).map(({ body }) => body)).toEqual(first);
    expect(await usageOf(client)).toBe(files.length);
  });

  it('stores no document and no readable name, and is erased on request', async () => {
    const client = await newTenant();
    const blobs = () => stack.sql('SELECT id FROM blobs ORDER BY id');
    const before = await blobs();
    const { signatures, ...summary } = (await send(client, signed, {}, 'key')).body;
    expect(signatures[0].signer.subject).toContain(SIGNER);
    expect(await blobs()).toEqual(before);
    const rows = await stack.sql(
      'SELECT v::text FROM verifications v UNION SELECT r::text FROM idempotency_records r',
    );
    for (const name of [SIGNER, Buffer.from(SIGNER).toString('hex')]) {
      expect(JSON.stringify(rows) + stack.apis[0]!.logs()).not.toContain(name);
    }
    expect((await client.get(PATH)).body.data).toEqual([summary]);

    expect((await client.delete(`${PATH}/${summary.id}`)).status).toBe(204);
    expect((await client.get(`${PATH}/${summary.id}`)).status).toBe(410);
    expect((await send(client, signed, {}, 'key')).status).toBe(410);
    expect((await client.get(PATH)).body.data).toEqual([]);
    expect(
      await stack.sql('SELECT * FROM verifications WHERE id = $1', [summary.id]),
    ).toMatchObject([{ encrypted_report: null, document_name: null }]);
    expect(await usageOf(client)).toBe(1);
  });

  it('is erased with its organization', async () => {
    const client = await newTenant();
    const { id } = await reportOf(client, signed);
    await operatorOf(stack).delete(`/admin/v1/organizations/${client.organizationId}`);
    const left = () =>
      stack.sql(
        `SELECT id FROM verifications WHERE id = $1 UNION SELECT id FROM organizations WHERE id = $2`,
        [id, client.organizationId],
      );
    await expect.poll(left, SLOWLY).toEqual([]);
  });
});

describe('quillgate verify', () => {
  async function verify(files: Record<string, Buffer>, args: string[], env = {}) {
    const folder = await temporaryFolder();
    onTestFinished(() => folder.remove());
    for (const [name, content] of Object.entries(files)) {
      writeFileSync(join(folder.path, name), content);
    }
    const paths = args.map((arg) => (arg.startsWith('--') ? arg : join(folder.path, arg)));
    const connection = { QGW_URL: tenant.url, QGW_API_KEY: tenant.secret };
    return runCommand(['verify', ...paths], { ...connection, ...env });
  }

  it('exits by the worst verdict', async () => {
    const untrusted = await signedBy(await createTenant(stack));
    const files = { signed, untrusted, unsigned: samplePdf(), changed: flippedByte(signed) };
    for (const [code, line, ...args] of [
      [3, 'chain-untrusted: ', 'signed', 'untrusted'],
      [4, 'unsigned: UNSIGNED', 'untrusted', 'unsigned'],
      [1, 'missing: NOT VERIFIED', 'missing', 'unsigned'],
      [2, 'changed: INVALID', 'missing', 'changed', 'signed'],
    ] as const) {
      expect(await verify(files, args)).toEqual({ code, output: expect.stringContaining(line) });
    }
  });

  it('saves the report whatever the verdict, but never over the signed file', async () => {
    const files = { pdf: flippedByte(signed) };
    const { code, output } = await verify(files, ['pdf', '--report', 'report.pdf']);
    expect(code).toBe(2);
    const report = readFileSync(/Saved the report as (.+)/.exec(output)![1]!);
    expect(textLines(report).join(' ')).toContain('Do not rely on this document');
    expect(await verify(files, ['pdf', '--report', 'pdf'])).toEqual({
      code: 1,
      output: expect.stringContaining('would replace'),
    });
  });

  it('says where content is covered', async () => {
    const output = expect.stringMatching(/Covered +page 1, x \d+, y 1\d\d, \d+ by \d+ points/);
    expect(await verify({ pdf: await stampedAt(105) }, ['pdf'])).toEqual({ code: 3, output });
  });

  it('takes a detached signature, or a password from the environment', async () => {
    const data = Buffer.from('Any file');
    const p7s = await signedBy(tenant, data, { format: 'cades' });
    expect((await verify({ data, p7s }, ['data', '--signature', 'p7s'])).code).toBe(0);
    const pdf = await signedBy(tenant, await encrypted(), { documentPassword: PASSWORD });
    expect((await verify({ pdf }, ['pdf'], { QGW_DOCUMENT_PASSWORD: PASSWORD })).code).toBe(0);
  });

  it("prints a file's own text as text", async () => {
    const reason = 'Paid\x1b[2J\x9b1A\u202e\nforged.pdf: VALID';
    const pdf = await signedBy(tenant, samplePdf(), { reason });
    const text = await verify({ pdf }, ['pdf']);
    const json = await verify({ pdf }, ['pdf', '--json']);
    expect(text.output).toContain(String.raw`Paid\u001b[2J\u009b1A\u202e\u000aforged.pdf`);
    expect(text.output + json.output).toMatch(/^[ -~\n]+$/);
    expect(JSON.parse(json.output).files[0].verification.signatures[0].reason).toBe(reason);
  });
});
