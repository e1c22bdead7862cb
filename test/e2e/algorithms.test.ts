import { createHash, randomBytes, randomUUID, X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import {
  type ApiClient,
  ASYNC,
  createTenant,
  operatorOf,
  type Tenant,
} from '../support/api-client.js';
import { withoutBackgroundChecks } from '../support/background-checks.js';
import { runCommand } from '../support/command.js';
import { type CscStandIn, startCscStandIn } from '../support/csc-stand-in.js';
import { expireNow } from '../support/expire-now.js';
import {
  openssl,
  opensslAccepts,
  opensslVerifiesCms,
  type TestIdentity,
} from '../support/openssl-pki.js';
import { RevocationStandIn } from '../support/openssl-revocation.js';
import { TIMESTAMPING, TimestampStandIn } from '../support/openssl-tsa.js';
import { condaValidatorsMissing, pdfsig, pyhankoValidate } from '../support/pdf-validators.js';
import { onePagePdf, samplePdf } from '../support/sample-pdfs.js';
import {
  expectSignsJsonAndContainers,
  expectSignsXmlAndP7m,
} from '../support/sign-other-formats.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const PSS_512 = { digestAlgorithm: 'SHA-512', signatureScheme: 'pss' };
const hashOf = (name: string, content: Buffer) => createHash(name).update(content).digest('hex');
const POLICY = {
  id: 'urn:oid:2.25.329800735698586629295641978511506172918',
  hash: hashOf('sha1', Buffer.from('policy')),
  hashAlgorithm: 'SHA-1',
  url: 'https://policy.example/1.pdf',
};
const CLAIMS = { policy: POLICY, commitment: 'ProofOfApproval', signerRole: 'Geschäftsführerin' };

let pki: RevocationStandIn;
let authority: TimestampStandIn;
let provider: CscStandIn;
let stack: Stack;
let identity: TestIdentity;
let rsa: Tenant;
let ec: Tenant;

const pemOf = ({ privateKeyPem, chainPem }: TestIdentity) => ({
  kind: 'pem',
  privateKey: privateKeyPem,
  certificates: chainPem,
});
const post = (
  client: ApiClient,
  document: object,
  options: object = {},
  headers?: Record<string, string>,
) => client.post('/v1/signatures', { document, ...options }, headers);
const outlineOf = async (cms: Buffer) =>
  String(await openssl('asn1parse -inform DER -in cms', { cms }));
/** A PDF's signatures and document timestamps, as DER. */
const contentsOf = (pdf: Buffer) =>
  [...pdf.toString('latin1').matchAll(/\/Contents ?<(3082[0-9a-f]+)>/g)].map(([, hex]) => {
    const padded = Buffer.from(hex!, 'hex');
    return padded.subarray(0, 4 + padded.readUInt16BE(2));
  });
const digestOf = async (cms: Buffer) => /:(sha\d+)\s/.exec(await outlineOf(cms))![1];

async function resultOf(client: ApiClient, answer: Promise<{ status: number; body: any }>) {
  const { status, body } = await answer;
  expect(status, body.message).toBe(200);
  const file = await client.download(body.id);
  expect(body.result.sha256).toBe(hashOf('sha256', file));
  return file;
}

async function expectCades(cms: Buffer, content: Buffer, digest: string, isPss: boolean) {
  expect(await opensslVerifiesCms(cms, content, pki.rootPem)).toBe(true);
  expect(await digestOf(cms)).toBe(digest);
  expect((await outlineOf(cms)).includes(':rsassaPss')).toBe(isPss);
}

beforeAll(async () => {
  [pki, provider] = await Promise.all([RevocationStandIn.start(), startCscStandIn()]);
  authority = await TimestampStandIn.start(await pki.issue({ extensions: TIMESTAMPING }));
  // It refuses SHA-256, so each level that is reached proves that the imprints followed the digest.
  authority.settings = { digests: 'sha384,sha512' };
  stack = await startStack({
    env: {
      QGW_TSA_URL: authority.url,
      QGW_OUTBOUND_ALLOW: '127.0.0.1/32',
      QGW_SIGNERS: JSON.stringify([{ name: 'one', kind: 'csc', url: provider.url }]),
    },
  });
  await withoutBackgroundChecks(stack);
  identity = await pki.issue({ keyType: 'rsa' });
  rsa = await createTenant(stack, { credential: pemOf(identity) });
  ec = await createTenant(stack, { credential: pemOf(await pki.issue({ keyType: 'ec' })) });
});
afterAll(async () => {
  await stack?.stop();
  await Promise.all([pki?.stop(), authority?.stop(), provider?.close()]);
});

it('signs small and large PDFs that pdfsig and pyHanko accept, up to level LTA', async () => {
  const files = await Promise.all([
    resultOf(rsa, rsa.sign(samplePdf(), { ...PSS_512, ...CLAIMS, level: 'LTA' })),
    resultOf(
      ec,
      ec.sign(samplePdf({ size: 2_500_000 }), { digestAlgorithm: 'sha384', level: 'LTA' }),
    ),
    resultOf(rsa, rsa.sign(samplePdf(), { ...CLAIMS, signatureScheme: 'pss' })),
    resultOf(rsa, rsa.sign(samplePdf(), { digestAlgorithm: 'SHA-384' })),
  ]);
  const digests = await Promise.all(files.map((file) => digestOf(contentsOf(file)[0]!)));
  expect(digests).toEqual(['sha512', 'sha384', 'sha256', 'sha384']);
  expect(await outlineOf(contentsOf(files[2])[0]!)).toMatch(/proofOfApproval[^]*rsassaPss/);
  for (const file of files) expect((await pdfsig(file))[0]!.valid).toBe(true);
  const { body } = await rsa.post('/v1/verifications', {
    document: { content: files[0].toString('base64') },
  });
  expect(body.signatures).toMatchObject([{ intact: true }, { intact: true }]);

  if (condaValidatorsMissing) return;
  const judged = await pyhankoValidate(files, { roots: [pki.rootPem], retroactive: true });
  const sound = { bottomLine: true };
  const archived = [{ ...sound, timestampTrusted: true }, sound];
  expect(judged.map(({ signatures }) => signatures)).toMatchObject([
    archived,
    archived,
    [sound],
    [sound],
  ]);
}, 60_000);

it('signs small content, large content, an upload and a hash with CAdES', async () => {
  const [small, large] = [randomBytes(100), randomBytes(9_000_000)];
  const { id } = await rsa.create('/v1/documents', { content: large.toString('base64') });
  for (const [content, document] of [
    [small, { content: small.toString('base64') }],
    [large, { content: large.toString('base64') }],
    [large, { id }],
    [small, { hash: hashOf('sha512', small) }],
  ] as const) {
    const answer = post(rsa, document, { ...PSS_512, format: 'cades', level: 'LT' });
    await expectCades(await resultOf(rsa, answer), content, 'sha512', true);
    expect((await answer).body.document).toMatchObject(
      'hash' in document
        ? { sha256: null, hash: document.hash, hashAlgorithm: 'SHA-512' }
        : { sha256: hashOf('sha256', content) },
    );
  }
}, 60_000);

it('writes the policy, commitment and role as signed attributes', async () => {
  const content = randomBytes(10);
  const cms = await resultOf(ec, post(ec, { hash: hashOf('sha256', content) }, CLAIMS));
  await expectCades(cms, content, 'sha256', false);
  const outline = await outlineOf(cms);
  const policy = [
    'sigPolicyId',
    POLICY.id.slice(8),
    'sha1',
    POLICY.hash.toUpperCase(),
    'sqt-uri',
    POLICY.url,
  ];
  expect(outline).toMatch(new RegExp(policy.join('[^]*')));
  expect(outline).toMatch(/commitmentType[^]*proofOfApproval/);
  expect(outline).toMatch(/(signerAttrV2|0\.4\.0\.19122\.1\.1)[^]*:title[^]*Geschäftsführerin/);
});

it("gives a raw value in the hash's own algorithm", async () => {
  const message = randomBytes(10);
  const document = { hash: hashOf('sha384', message), hashAlgorithm: 'SHA-384' };
  const value = await resultOf(rsa, post(rsa, document, { format: 'raw', signatureScheme: 'pss' }));
  const pem = new X509Certificate(identity.certificatePem).publicKey.export({
    type: 'spki',
    format: 'pem',
  });
  const command = 'dgst -sha384 -sigopt rsa_padding_mode:pss -verify pem -signature value message';
  expect(await opensslAccepts(command, { pem, value, message })).toBe(true);
});

const [HASH_256, HASH_512] = [32, 64].map((bytes) => randomBytes(bytes).toString('base64'));
const PDF = { content: samplePdf().toString('base64') };

it.each<[string, string, object, object]>([
  ['signatureScheme', 'is EC', PDF, { signatureScheme: 'pss' }],
  ['digestAlgorithm', 'one of', PDF, { digestAlgorithm: 'SHA-1' }],
  ['document.hash', '64 bytes', { hash: HASH_256, hashAlgorithm: 'SHA-512' }, {}],
  ['document.hash', 'hashAlgorithm', { hash: HASH_512 }, {}],
  ['document.hash', 'SHA-512', { hash: HASH_256 }, { digestAlgorithm: 'SHA-512' }],
  [
    'document.hashAlgorithm',
    'digestAlgorithm is SHA-256',
    { hash: HASH_512, hashAlgorithm: 'SHA-512' },
    { digestAlgorithm: 'SHA-256' },
  ],
  ['document.hashAlgorithm', 'only for a hash', { ...PDF, hashAlgorithm: 'SHA-512' }, {}],
  ['reason', 'commitment', PDF, { reason: 'Agreed', commitment: 'proofOfOrigin' }],
  ['reason', 'policy', PDF, { reason: 'Agreed', policy: POLICY }],
  ['policy.id', 'OID', PDF, { policy: { ...POLICY, id: POLICY.url } }],
  ['policy.hash', '20 bytes', PDF, { policy: { ...POLICY, hash: HASH_256 } }],
  ['policy.url', 'ASCII', PDF, { policy: { ...POLICY, url: 'https://ü.example' } }],
  [
    'signerRole',
    'applies to pades, cades, xades, jades',
    PDF,
    { format: 'raw', signerRole: 'Director' },
  ],
])('refuses %s at once, and says "%s"', async (field, words, document, options) => {
  const { status, body } = await post(ec, document, options);
  expect(status).toBe(400);
  expect(body.details.fields).toEqual([{ field, message: expect.stringContaining(words) }]);
});

it("refuses a template's PSS for an EC key, also if the credential has no record of its algorithms", async () => {
  const { id: templateId } = await ec.create('/v1/templates', { name: 'PSS', ...PSS_512 });
  expect((await ec.sign(undefined, { templateId })).body.message).toContain('is EC');
  await stack.sql("UPDATE credentials SET algorithms = '{}'");
  expect((await ec.sign(undefined, { templateId })).body.message).toContain('is EC');
  expect(
    (await ec.patch('/v1/settings', { defaultTemplateId: templateId })).body.message,
  ).toContain('is EC');
  expect((await rsa.sign(undefined, PSS_512)).status).toBe(200);
});

it('keeps to what a provider offers for its key', async () => {
  const remote = await provider.addCredential({ rsaWithHash: true });
  remote.infoOverrides = { key: { status: 'enabled', algo: ['1.2.840.113549.1.1.12'] } };
  const tenant = await createTenant(stack, { credential: remote.body('one') });
  for (const answer of [
    await tenant.sign(undefined, { signatureScheme: 'pss' }),
    await tenant.sign(undefined, { digestAlgorithm: 'SHA-256' }),
    await tenant.signHash(),
  ]) {
    expect(answer).toMatchObject({
      status: 400,
      body: { message: expect.stringContaining('SHA-384') },
    });
  }
  expect(await digestOf(contentsOf(await resultOf(tenant, tenant.sign()))[0]!)).toBe('sha384');
  await expectSignsXmlAndP7m(tenant);
  await expectSignsJsonAndContainers(tenant);
});

it.each([false, true])(
  "signs JAdES and ASiC with a provider's EC key (r||s: %s)",
  async (rawEcdsa) => {
    const remote = await provider.addCredential({ keyType: 'ec', rawEcdsa });
    await expectSignsJsonAndContainers(
      await createTenant(stack, { credential: remote.body('one') }),
    );
  },
);

it('signs with a key that is restricted to PSS with one hash', async () => {
  const restrictions = '-pkeyopt rsa_pss_keygen_md:sha384 -pkeyopt rsa_pss_keygen_mgf1_md:sha384';
  const privateKeyPem = String(await openssl(`genpkey -algorithm RSA-PSS ${restrictions}`));
  const tenant = await createTenant(stack, {
    credential: pemOf(await pki.issue({ privateKeyPem })),
  });
  const content = randomBytes(10);
  const answer = post(tenant, { content: content.toString('base64') }, { format: 'cades' });
  await expectCades(await resultOf(tenant, answer), content, 'sha384', true);
  expect((await tenant.sign(undefined, { signatureScheme: 'pkcs1' })).status).toBe(400);
});

it("uses the digest that a PDF's field demands, unless the request names another", async () => {
  const pdf = onePagePdf({
    catalog: '/AcroForm << /Fields [4 0 R] >>',
    page: '/Annots [4 0 R]',
    objects: [
      '<< /FT /Sig /T (A) /Subtype /Widget /Rect [0 0 0 0] /SV << /Ff 64 /DigestMethod [/SHA512] >> >>',
    ],
  });
  const file = await resultOf(rsa, rsa.sign(pdf, { fieldName: 'A' }));
  expect(await digestOf(contentsOf(file)[0]!)).toBe('sha512');
  expect((await pdfsig(file))[0]!.valid).toBe(true);
  const { body } = await rsa.sign(pdf, { fieldName: 'A', digestAlgorithm: 'SHA-384' });
  expect(body.details.reason).toBe('seed-values-unmet');
});

it.each(['pades', 'cades'])(
  'tells the options apart when a %s request is repeated',
  async (format) => {
    const document = { ...PDF, reference: randomUUID() };
    const headers = { 'idempotency-key': randomUUID() };
    const { id } = (await post(rsa, document, { format }, headers)).body;
    const defaults = { format, digestAlgorithm: 'SHA-256', signatureScheme: 'pkcs1' };
    expect((await post(rsa, document, defaults)).body.id).toBe(id);
    for (const option of Object.entries({ ...PSS_512, ...CLAIMS })) {
      const options = { format, ...Object.fromEntries([option]) };
      expect((await post(rsa, document, options)).body.code).toBe(9008);
      expect((await post(rsa, document, options, headers)).body.code).toBe(9008);
    }
  },
);

it('keeps the digests and options of a batch through its retry', async () => {
  const content = randomBytes(10);
  const documents = ['SHA-256', 'SHA-512'].map((hashAlgorithm) => ({
    hashAlgorithm,
    hash: hashOf(hashAlgorithm.replace('-', ''), content),
  }));
  await operatorOf(stack).post('/admin/v1/signers/software/pause');
  const request = { documents, signatureScheme: 'pss', signerRole: 'Director' };
  const { id, signatureIds } = (await rsa.post('/v1/signature-batches', request, ASYNC)).body;
  await expireNow(stack, signatureIds);
  await operatorOf(stack).post('/admin/v1/signers/software/resume');
  const retried = (await rsa.post(`/v1/signature-batches/${id}/retry`)).body.signatureIds;
  for (const [index, digest] of ['sha256', 'sha512'].entries()) {
    await rsa.ended(retried[index]);
    const cms = await rsa.download(retried[index]);
    await expectCades(cms, content, digest, true);
    expect(cms.includes('Director')).toBe(true);
  }
});

it('hashes a file with the digest that the command line names', async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => folder.remove());
  const [input, out, content] = [
    join(folder.path, 'a.bin'),
    join(folder.path, 'out'),
    randomBytes(10),
  ];
  writeFileSync(input, content);
  const flags = '--format cades --digest-algorithm sha512 --signature-scheme pss'.split(' ');
  await runCommand(['sign', input, '--out', out, ...flags], {
    QGW_URL: rsa.url,
    QGW_API_KEY: rsa.secret,
  });
  await expectCades(readFileSync(join(out, 'a.bin.p7s')), content, 'sha512', true);
});
