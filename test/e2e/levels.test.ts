import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Vault } from '#vault';
import {
  ApiClient,
  ASYNC,
  createTenant,
  form,
  newHash,
  operatorOf,
} from '../support/api-client.js';
import { withoutBackgroundChecks } from '../support/background-checks.js';
import { Command, runCommand } from '../support/command.js';
import { type CscStandIn, startCscStandIn } from '../support/csc-stand-in.js';
import { expireNow } from '../support/expire-now.js';
import { openssl, opensslVerifiesCms } from '../support/openssl-pki.js';
import { RevocationStandIn } from '../support/openssl-revocation.js';
import {
  opensslVerifiesTimestamp,
  TIMESTAMPING,
  TimestampStandIn,
} from '../support/openssl-tsa.js';
import {
  condaValidatorsMissing,
  pdfsig,
  pyhankoValidate,
  qpdfRewrite,
} from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const LEVELS = ['T', 'LT', 'LTA'];
const PASSWORD = 'sésame';
const SLOWLY = { timeout: 30_000 };

let pki: RevocationStandIn;
let authority: TimestampStandIn;
let provider: CscStandIn;
let stack: Stack;

beforeAll(async () => {
  [pki, provider] = await Promise.all([RevocationStandIn.start(), startCscStandIn()]);
  authority = await TimestampStandIn.start(await pki.issue({ extensions: TIMESTAMPING }));
  stack = await startStack({
    env: {
      QGW_TSA_URL: authority.url.replace('//', '//operator:hunter%402@'),
      QGW_OUTBOUND_ALLOW: '127.0.0.1/32',
      QGW_SIGNERS: JSON.stringify([{ name: 'one', kind: 'csc', url: provider.url, capacity: 1 }]),
      QGW_LOG_LEVEL: 'debug',
    },
  });
  await withoutBackgroundChecks(stack);
});
afterEach(() => {
  authority.failing = pki.failing = () => false;
});
afterAll(async () => {
  await stack?.stop();
  await Promise.all([pki?.stop(), authority?.stop(), provider?.close()]);
});

async function certifiedTenant(sources?: ('ocsp' | 'crl')[]) {
  const identity = await pki.issue({ sources });
  const { privateKeyPem: privateKey, chainPem: certificates } = identity;
  const credential = { kind: 'pem', privateKey, certificates };
  return Object.assign(await createTenant(stack, { credential }), { identity });
}

async function remoteTenant() {
  const remote = await provider.addCredential({ keyType: 'ec' });
  return createTenant(stack, { credential: remote.body('one') });
}

async function signedFile(client: ApiClient, file: Buffer, options: object) {
  const { status, body } = await client.sign(file, options);
  expect(status, body.message).toBe(200);
  expect(body.level).toBe((options as any).level);
  return client.download(body.id);
}

const failuresOf = async (id: string) =>
  (await stack.sql('SELECT failures FROM signed_values WHERE signature_id = $1', [id]))[0]
    ?.failures;

/** Accepts a signature at level T while the authority is out, and waits until that has shown. */
async function stranded(client: ApiClient, options: object = {}) {
  authority.failing = () => true;
  const { id } = (await client.sign(samplePdf(), { level: 'T', ...options }, ASYNC)).body;
  await expect.poll(() => failuresOf(id), SLOWLY).toBeGreaterThan(0);
  return id as string;
}

/** The files are at levels T, LT and LTA. pyHanko fetches nothing. */
async function expectLevels(contents: Buffer[], root: string, password?: string) {
  for (const content of contents) expect((await pdfsig(content, password))[0]!.valid).toBe(true);
  if (condaValidatorsMissing) return;
  const [T, LT, LTA] = contents.map((content) => ({ content, password }));
  const judged = { roots: [root], retroactive: true };
  const [[plain], [withoutData, longTerm], [withoutArchive, archived]] = await Promise.all([
    pyhankoValidate([T!], judged),
    pyhankoValidate([T!, LT!], { ...judged, longTerm: 'pades' }),
    pyhankoValidate([LT!, LTA!], { ...judged, longTerm: 'pades-lta' }),
  ]);
  const sound = { bottomLine: true, timestampTrusted: true };
  expect(plain!.signatures).toMatchObject([sound]);
  expect(withoutData!.signatures[0]!.error).toMatch(/DSS/);
  expect(longTerm!.signatures).toMatchObject([sound]);
  expect(withoutArchive!.signatures[0]!.error).toMatch(/LTA/);
  expect(archived!.signatures).toMatchObject([sound, { type: 'DocTimeStamp', bottomLine: true }]);
}

/** Finds the signature's value and its timestamp by OpenSSL's own parse, and has it check both. */
async function expectTimestampedCades(cms: Buffer, content: Buffer, root: string) {
  expect(await opensslVerifiesCms(cms, content, root)).toBe(true);
  const lines = (await openssl('asn1parse -inform DER -in cms', { cms })).toString().split('\n');
  const at = lines.findIndex((line) => line.includes('id-smime-aa-timeStampToken'));
  const bytesAt = (line: string, withHeader: boolean) => {
    const [offset, header, length] = /(\d+):d=\d+ +hl=(\d+) l= *(\d+)/
      .exec(line)!
      .slice(1)
      .map(Number);
    return cms.subarray(offset! + (withHeader ? 0 : header!), offset! + header! + length!);
  };
  const [value, token] = [bytesAt(lines[at - 3]!, false), bytesAt(lines[at + 2]!, true)];
  expect(await opensslVerifiesTimestamp(token, value, root)).toBe(true);
}

describe('each level passes other validators', () => {
  it('for a PDF that is encrypted, certified, and large enough for a thread', async () => {
    const tenant = await certifiedTenant();
    const encryption = ['--encrypt', PASSWORD, 'owner', '256', '--'];
    const pdf = await qpdfRewrite(samplePdf({ size: 1_500_000 }), encryption);
    const options = { documentPassword: PASSWORD, certify: 'form-filling' };
    const files = [];
    for (const level of LEVELS) files.push(await signedFile(tenant, pdf, { ...options, level }));
    await expectLevels(files, pki.rootPem, PASSWORD);
  });

  it('for CAdES', async () => {
    const tenant = await certifiedTenant();
    const content = Buffer.from('Any file');
    const sign = (level: string) => signedFile(tenant, content, { format: 'cades', level });
    const T = await sign('T');
    const [LT] = await Promise.all([sign('LT'), sign('LT'), sign('LT')]);
    for (const cms of [T, LT]) await expectTimestampedCades(cms, content, pki.rootPem);

    const printed = (cms: Buffer) => openssl('cms -cmsout -print -inform DER -in cms', { cms });
    const OCSP_ANSWER = /\(1\.3\.6\.1\.5\.5\.7\.16\.2\)/g;
    expect((await printed(T)).toString().match(OCSP_ANSWER)).toBeNull();
    // The signer's, the authority's, and their issuer's.
    expect((await printed(LT)).toString().match(OCSP_ANSWER)).toHaveLength(3);
  });

  it('under quillgate dev, which asks no server and trusts its own CA', async () => {
    const folder = await temporaryFolder();
    const dev = new Command(['dev'], { QGW_DATA_DIR: folder.path, PORT: '0' });
    onTestFinished(() => dev.end('SIGTERM').then(() => folder.remove()));
    await dev.until(() => dev.output.includes('Quillgate is ready'));
    const sandbox = JSON.parse(readFileSync(join(folder.path, 'sandbox.json'), 'utf8'));
    const client = new ApiClient(sandbox.url, sandbox.apiKey);

    const pdf = samplePdf();
    const files = await Promise.all(LEVELS.map((level) => signedFile(client, pdf, { level })));
    await expectLevels(files, sandbox.rootCertificate);
    const document = { content: files.at(-1)!.toString('base64') };
    expect((await client.post('/v1/verifications', { document })).body.verdict).toBe('VALID');
    const cms = await signedFile(client, pdf, { format: 'cades', level: 'LT' });
    await expectTimestampedCades(cms, pdf, sandbox.rootCertificate);
  }, 120_000);
});

it("logs in at the authority with its URL's user and password", async () => {
  const asked = once(authority['server'], 'request');
  await (await createTenant(stack)).sign(samplePdf(), { level: 'T' });
  const [request] = await asked;
  expect(request.headers.authorization).toBe(`Basic ${btoa('operator:hunter@2')}`);
});

describe('an extension', () => {
  const ROUTE = '/v1/signature-extensions';
  const extend = (client: ApiClient, file: Buffer, options: object, headers = {}) =>
    client.post(ROUTE, { document: { content: file.toString('base64') }, ...options }, headers);
  let signer: ApiClient;
  /** Another organization, which has no credential. */
  let keeper: ApiClient;
  let basic: Buffer;

  beforeAll(async () => {
    [signer, keeper] = await Promise.all([
      certifiedTenant(),
      createTenant(stack, { credential: null }),
    ]);
    await keeper.patch('/v1/settings', { trustedRoots: [pki.rootPem] });
    basic = await signedFile(signer, samplePdf(), { level: 'B' });
  });

  it('takes an encrypted, certified and large PDF to LTA for other validators, also in steps', async () => {
    const encryption = ['--encrypt', PASSWORD, 'owner', '256', '--'];
    const pdf = await qpdfRewrite(samplePdf({ size: 1_500_000 }), encryption);
    const options = { documentPassword: PASSWORD, certify: 'no-changes', level: 'B' };
    const file = await signedFile(signer, pdf, options);
    const locked = await extend(keeper, file, { level: 'LTA' });
    expect(locked.body).toMatchObject({ code: 9005, details: { reason: 'password-required' } });
    const { body } = await extend(keeper, file, { level: 'LTA', documentPassword: PASSWORD });
    expect(body).toMatchObject({
      kind: 'extension',
      status: 'DONE',
      format: 'pades',
      level: 'LTA',
      credentialId: '',
      certificate: null,
    });
    const content = await keeper.download(body.id);
    expect((await pdfsig(content, PASSWORD))[0]!.valid).toBe(true);
    if (condaValidatorsMissing) return;
    const judged = { roots: [pki.rootPem], retroactive: true, longTerm: 'pades-lta' as const };
    const raise = async (from: Buffer, level: string): Promise<Buffer> =>
      keeper.download((await extend(keeper, from, { level })).body.id);
    const inSteps = [
      await raise(await raise(basic, 'LT'), 'LTA'),
      await raise(await signedFile(signer, samplePdf(), { level: 'T' }), 'LTA'),
    ];
    const reports = await pyhankoValidate([{ content, password: PASSWORD }, ...inSteps], judged);
    expect(reports.map(({ signatures }) => signatures)).toMatchObject(
      [3, 3, 2].map((count) => Array(count).fill({ bottomLine: true })),
    );
  });

  it('returns a file that already has the level unchanged', async () => {
    const stamped = await signedFile(signer, samplePdf(), { level: 'T' });
    const { body, bytes } = await extend(
      keeper,
      stamped,
      { level: 'T' },
      { Accept: 'application/pdf' },
    );
    expect(bytes.equals(stamped), body?.message).toBe(true);
  });

  it('names what is wrong with a file or a request', async () => {
    const broken = Buffer.from(basic).fill('3', '%PDF-1.'.length, '%PDF-1.3'.length);
    const stranger = await createTenant(stack, { credential: null });
    const answers = [
      await extend(keeper, broken, { level: 'T' }),
      await extend(keeper, samplePdf(), { level: 'T' }),
      await extend(stranger, basic, { level: 'LT' }),
    ];
    expect(answers.map(({ status, body }) => [status, body.code, body.details.reason])).toEqual(
      ['signature-broken', 'unsigned', 'chain-untrusted'].map((reason) => [422, 9005, reason]),
    );
    for (const options of [
      {},
      { level: 'B' },
      { level: 'T', document: {} },
      { level: 'T', document: { content: '' } },
    ]) {
      expect((await extend(keeper, basic, options)).status).toBe(400);
    }
  });

  it('is repeated by its Idempotency-Key and its reference, and is erased', async () => {
    const upload = await keeper.create('/v1/documents', form({ file: new File([basic], 'a.pdf') }));
    const request = { document: { id: upload.id, reference: 'a' }, level: 'T' };
    const key = { 'Idempotency-Key': 'extend-a' };
    const { body } = await keeper.post(ROUTE, request, key);
    expect(body).toMatchObject({ status: 'DONE', document: { name: 'a.pdf' } });
    for (const headers of [key, {}]) {
      expect((await keeper.post(ROUTE, request, headers)).body.id).toBe(body.id);
      expect((await keeper.post(ROUTE, { ...request, level: 'LT' }, headers)).body.name).toBe(
        'IDEMPOTENCY_CONFLICT',
      );
    }
    await keeper.delete(`/v1/signatures/${body.id}`);
    expect((await keeper.get(`/v1/signatures/${body.id}/content`)).status).toBe(410);
  });

  it('waits in the queue, where it is cancelled, expires and is retried', async () => {
    const cms = await signedFile(signer, basic, { format: 'cades', level: 'B' });
    const parts = {
      file: new File([basic], 'a.pdf'),
      signature: new File([cms], 'a.p7s'),
      level: 'LTA',
    };
    const resume = () => operatorOf(stack).post('/admin/v1/signers/software/resume');
    onTestFinished(async () => void (await resume()));
    await operatorOf(stack).post('/admin/v1/signers/software/pause');
    const [first, second] = [
      await keeper.post(ROUTE, form(parts)),
      await keeper.post(ROUTE, form(parts)),
    ];
    expect(first).toMatchObject({ status: 202, body: { kind: 'extension', format: 'cades' } });
    const cancelled = await keeper.post(`/v1/signatures/${first.body.id}/cancel`);
    expect(cancelled.body.error.name).toBe('CANCELLED');
    await expireNow(stack, [second.body.id]);
    await resume();
    const { body } = await keeper.post(`/v1/signatures/${second.body.id}/retry`);
    expect(body).toMatchObject({ kind: 'extension', status: 'DONE', level: 'LTA' });
    await expectTimestampedCades(Buffer.from(body.result.content, 'base64'), basic, pki.rootPem);
  });

  it('outwaits the revocation sources, and buys no timestamp twice', async () => {
    const bought = authority.requests.length;
    pki.failing = () => authority.requests.length > bought;
    const { id } = (await extend(keeper, basic, { level: 'LTA' }, ASYNC)).body;
    await expect.poll(() => failuresOf(id), SLOWLY).toBeGreaterThan(0);
    pki.failing = () => false;
    expect(await keeper.ended(id)).toMatchObject({ status: 'DONE' });
    expect(authority.requests).toHaveLength(bought + 2);
  });

  it('of a folder is made once by `quillgate extend`', async () => {
    const folder = await temporaryFolder();
    onTestFinished(() => folder.remove());
    const [given, out] = ['in', 'out'].map((name) => join(folder.path, name)) as [string, string];
    mkdirSync(given);
    const xml = await signedFile(signer, Buffer.from('<a/>'), { format: 'xades', level: 'B' });
    const cms = await signedFile(signer, Buffer.alloc(1_500_000, 'a'), {
      format: 'cades',
      packaging: 'enveloping',
      level: 'B',
    });
    const files = { 'a.xml': xml, 'b.p7m': cms, 'unsigned.pdf': samplePdf() };
    for (const [name, file] of Object.entries(files)) writeFileSync(join(given, name), file);
    const env = { QGW_URL: keeper.url, QGW_API_KEY: keeper.secret };
    const run = () => runCommand(['extend', given, '--level', 'lta', '--out', out], env);
    const first = await run();
    expect(first.output).toContain('2 extended, 0 skipped, 1 failed.');
    expect(first.code).toBe(1);
    expect((await run()).output).toContain('0 extended, 2 skipped, 1 failed.');
    for (const name of ['a.xml', 'b.p7m']) {
      const file = new File([readFileSync(join(out, name))], name);
      const { body } = await keeper.post('/v1/verifications', form({ file }));
      expect(body.signatures.at(-1)).toMatchObject({ level: 'LTA', verdict: 'VALID' });
    }
  });
});

describe('a level that cannot be had', () => {
  it('is refused up front, and nothing is created', async () => {
    const tenant = await remoteTenant();
    const refusals = [
      [{ format: 'raw', level: 'T' }, 'must be B for raw'],
      [{ level: 'LT' }, 'names no OCSP responder or CRL'],
    ] as const;
    for (const [options, cause] of refusals) {
      const { status, body } = await tenant.sign(samplePdf(), options);
      expect([status, body.details.fields]).toEqual([
        400,
        [{ field: 'level', message: expect.stringContaining(cause) }],
      ]);
    }
    expect((await tenant.get('/v1/signatures')).body.data).toEqual([]);
  });

  it('ends the signature of a revoked certificate', async () => {
    const tenant = await certifiedTenant();
    pki.revoke(tenant.identity.certificatePem);
    const { status, body } = await tenant.sign(samplePdf(), { level: 'LT' });
    expect([status, body.code, body.details.reason]).toEqual([422, 9006, 'revoked']);
  });

  it.each([
    ['ocsp', { level: 'LTA' }],
    ['crl', { level: 'LT', format: 'cades' }],
  ] as const)('ends it though %s called it good a moment ago', async (source, options) => {
    const tenant = await certifiedTenant([source]);
    await signedFile(tenant, samplePdf(), options);
    pki.revoke(tenant.identity.certificatePem);
    const { status, body } = await tenant.sign(samplePdf(), options);
    expect([status, body.code, body.details?.reason]).toEqual([422, 9006, 'revoked']);
  });
});

describe('an outage', () => {
  it("of a certificate's sources is outwaited, and costs no timestamp", async () => {
    pki.failing = () => true;
    // With no CRL, which the worker may have from other certificates of this issuer.
    const tenant = await certifiedTenant(['ocsp']);
    const stamped = authority.requests.length;
    const { id } = (await tenant.sign(samplePdf(), { level: 'LT' }, ASYNC)).body;
    await expect.poll(() => failuresOf(id), SLOWLY).toBeGreaterThan(0);
    pki.failing = () => false;
    expect(await tenant.ended(id)).toMatchObject({ status: 'DONE', level: 'LT' });
    expect(authority.requests.length - stamped).toBe(1);
  });

  it('of sources that have just answered is outwaited too, and the timestamp is kept', async () => {
    const tenant = await certifiedTenant();
    await signedFile(tenant, samplePdf(), { level: 'LT' });
    pki.failing = () => true;
    const stamped = authority.requests.length;
    const { id } = (await tenant.sign(samplePdf(), { level: 'LT' }, ASYNC)).body;
    await expect.poll(() => failuresOf(id), SLOWLY).toBeGreaterThan(1);
    pki.failing = () => false;
    expect(await tenant.ended(id)).toMatchObject({ status: 'DONE', level: 'LT' });
    expect(authority.requests.length - stamped).toBe(1);
  });

  it('of the authority holds no slot, and takes one key operation even if the worker dies', async () => {
    const tenant = await remoteTenant();
    const calls = provider.calls.length;
    const id = await stranded(tenant);
    expect((await tenant.signHash()).status).toBe(200);
    expect((await tenant.post(`/v1/signatures/${id}/cancel`)).body.code).toBe(9013);

    // In the middle of an attempt, so that its lease must lapse.
    const worker = stack.workers[0]!;
    await new Promise((killed) => {
      authority.failing = () => Boolean(worker.kill().then(killed));
    });
    expect(
      await stack.sql('SELECT 1 FROM leased_work WHERE kind = $1 AND token IS NOT NULL', ['level']),
    ).toHaveLength(1);
    authority.failing = () => false;
    await worker.start();

    expect(await tenant.ended(id)).toMatchObject({ status: 'DONE', level: 'T' });
    expect(provider.calls.length - calls).toBe(2);
    const signed = await tenant.download(id);
    expect(await pdfsig(signed)).toMatchObject([{ valid: true, coversWholeFile: true }]);
    const authorityCertificate = new X509Certificate(authority.identity.certificatePem).raw;
    expect(signed.includes(authorityCertificate.toString('hex'))).toBe(true);
    expect((await tenant.get('/v1/usage')).body.signatures).toBe(2);
    expect(worker.logs()).toContain('level not reached');
    expect(worker.logs()).not.toContain('hunter');
  });

  it('leaves more signatures than a worker opens at once, and all are finished', async () => {
    const tenant = await createTenant(stack);
    authority.failing = () => true;
    const documents = Array.from({ length: 20 }, () => ({ hash: newHash() }));
    const { body } = await tenant.post('/v1/signature-batches', { documents, level: 'T' });
    const failed = () => stack.sql('SELECT 1 FROM signed_values WHERE failures > 0');
    await expect.poll(failed, SLOWLY).toHaveLength(20);
    authority.failing = () => false;
    const batch = async () => (await tenant.get(`/v1/signature-batches/${body.id}`)).body;
    await expect.poll(batch, SLOWLY).toMatchObject({ status: 'DONE', done: 20 });
  });

  it('leaves a signature with the certificate that signed, if that is renewed meanwhile', async () => {
    const tenant = await createTenant(stack);
    const id = await stranded(tenant);
    const path = `/v1/credentials/${tenant.credential.id}`;
    expect((await tenant.call('PUT', path, { kind: 'sandbox', keyType: 'ec' })).status).toBe(200);
    authority.failing = () => false;
    const { fingerprint256 } = new X509Certificate(tenant.credential.certificates[0]);
    const sha256 = fingerprint256.replaceAll(':', '').toLowerCase();
    expect(await tenant.ended(id)).toMatchObject({ status: 'DONE', certificate: { sha256 } });
  });

  it('counts what waits for its timestamp against the backlog quota, until it has ended', async () => {
    const tenant = await createTenant(stack, { limits: { backlog: 1 } });
    const id = await stranded(tenant);
    expect((await tenant.signHash()).body).toMatchObject({
      code: 9009,
      details: { violatedPolicies: ['backlog'], limit: 'quota' },
    });
    expect((await tenant.signHash({ priority: 'bulk' })).status).toBe(202);
    authority.failing = () => false;
    await tenant.ended(id);
    expect((await tenant.signHash()).status).toBe(200);
  });

  it("does not hold up an organization's erasure", async () => {
    const tenant = await createTenant(stack);
    const id = await stranded(tenant);
    await operatorOf(stack).delete(`/admin/v1/organizations/${tenant.organizationId}`);
    const left = () => stack.sql('SELECT 1 FROM signatures WHERE id = $1', [id]);
    await expect.poll(left, SLOWLY).toEqual([]);
    expect(await failuresOf(id)).toBeUndefined();
  });

  it('that lasts until expiresAt gives an unbilled error, with no worker running', async () => {
    const tenant = await createTenant(stack);
    const id = await stranded(tenant, { documentPassword: PASSWORD });
    await stack.workers[0]!.kill();
    const moved = await stack.sql(
      `UPDATE signed_values v SET expires_at = now() FROM signatures s
       WHERE s.id = $1 AND v.signature_id = s.id AND v.expires_at = s.expires_at RETURNING s.id`,
      [id],
    );
    expect(moved).toHaveLength(1);

    expect(await tenant.ended(id)).toMatchObject({
      status: 'ERROR',
      level: 'T',
      result: null,
      error: {
        code: 9009,
        message: expect.stringContaining('The timestamp authority did not answer'),
        details: { reason: 'expired' },
      },
    });
    expect((await tenant.get('/v1/usage')).body.signatures).toBe(0);
    const [row] = await stack.sql('SELECT encrypted_options FROM signatures WHERE id = $1', [id]);
    const vault = new Vault([Buffer.from(stack.env.QGW_MASTER_KEY, 'base64')]);
    expect(vault.decryptJson(row.encrypted_options, tenant.workspaceId)).toEqual({
      hadPassword: true,
    });
    expect(await failuresOf(id)).toBeUndefined();

    authority.failing = () => false;
    await stack.startWorker();
    const retry = await tenant.post(`/v1/signatures/${id}/retry`, { documentPassword: PASSWORD });
    expect(await tenant.ended(retry.body.id)).toMatchObject({ status: 'DONE', level: 'T' });
  });
});
