import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { Quillgate } from '#client';
import { createTenant, type Tenant } from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import { RevocationStandIn } from '../support/openssl-revocation.js';
import { TIMESTAMPING, TimestampStandIn } from '../support/openssl-tsa.js';
import { rawZip } from '../support/raw-zip.js';
import { type Stack, startStack } from '../support/stack.js';
import { storedText } from '../support/stored-text.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { xmlsecVerify } from '../support/xml-validators.js';

const SMALL = Buffer.from('<Facturae><Total>confidential-sum</Total></Facturae>');
const LARGE = Buffer.from(`<list>${'<line n="1">é &amp; more</line>\n'.repeat(40_000)}</list>`);
const format = 'xades';

let ca: RevocationStandIn;
let authority: TimestampStandIn;
let stack: Stack;
let tenant: Tenant;
let client: Quillgate;

beforeAll(async () => {
  ca = await RevocationStandIn.start();
  authority = await TimestampStandIn.start(
    await ca.issue({ keyType: 'ec', extensions: TIMESTAMPING }),
  );
  stack = await startStack({
    env: { QGW_TSA_URL: authority.url, QGW_OUTBOUND_ALLOW: '127.0.0.1/32' },
  });
  const { privateKeyPem: privateKey, chainPem: certificates } = await ca.issue({ keyType: 'ec' });
  tenant = await createTenant(stack, { credential: { kind: 'pem', privateKey, certificates } });
  await tenant.patch('/v1/settings', { trustedRoots: [ca.rootPem] });
  client = new Quillgate({ url: tenant.url, apiKey: tenant.secret });
});
afterAll(async () => {
  await stack?.stop();
  await Promise.all([ca?.stop(), authority?.stop()]);
});

it.each([
  ['enveloped', 'B', SMALL],
  ['enveloped', 'LTA', LARGE],
  ['enveloping', 'T', LARGE],
  ['detached', 'LTA', LARGE],
] as const)('signs %s at level %s, and verifies it', async (packaging, level, file) => {
  const { signature, content } = await client.sign(
    { name: 'a.xml', content: file },
    { format, packaging, level },
  );
  expect(signature.result).toMatchObject({ contentType: 'application/xml', size: content.length });
  expect(signature.result).not.toHaveProperty('content');
  await xmlsecVerify(content, ca.rootPem, { beside: { 'a.xml': file } });
  const report = await (packaging === 'detached'
    ? client.verify(file, { signature: content })
    : client.verify(content));
  expect(report.signatures).toMatchObject([{ format, level, verdict: 'VALID' }]);
  expect(report).not.toHaveProperty('contents');
});

it.each([
  ['B', SMALL],
  ['LTA', LARGE],
] as const)('signs a .p7m twice at level %s, and gives its content back', async (level, file) => {
  const options = { format: 'cades', packaging: 'enveloping', level } as const;
  const first = await client.sign(file, options);
  const { signature, content } = await client.sign(first.content, options);
  expect(signature.result).toMatchObject({ contentType: 'application/pkcs7-mime' });
  const report = await client.verify({ name: 'a.xml.p7m', content }, { include: 'content' });
  const entry = { format: 'cades', level, verdict: 'VALID' };
  expect(report.signatures).toMatchObject([entry, entry]);
  expect(report.contents).toEqual([{ name: 'a.xml', content: file.toString('base64') }]);
});

it('signs a hash as CAdES at level LTA, but not as a .p7m', async () => {
  const hash = createHash('sha256').update(SMALL).digest('hex');
  const { content } = await client.sign({ hash }, { format: 'cades', level: 'LTA' });
  const { signatures } = await client.verify(SMALL, { signature: content });
  expect(signatures).toMatchObject([{ verdict: 'VALID', level: 'LTA' }]);
  for (const packaging of ['enveloping', 'enveloped']) {
    const { status, body } = await tenant.post('/v1/signatures', {
      document: { hash },
      format: 'cades',
      packaging,
    });
    expect([status, body.message]).toEqual([400, expect.stringContaining('packaging')]);
  }
});

it('signs a hash, at any level that needs no content', async () => {
  const hash = createHash('sha256').update(SMALL).digest('hex');
  const { content } = await client.sign({ hash }, { format, level: 'LT' });
  expect((await client.verify(SMALL, { signature: content })).signatures).toMatchObject([
    { verdict: 'VALID', level: 'LT', signedData: [{ sha256: hash }] },
  ]);
  for (const options of [{ level: 'LTA' }, { packaging: 'enveloped' }, { profile: 'ubl' }]) {
    const { status, body } = await tenant.post('/v1/signatures', {
      document: { hash },
      format,
      ...options,
    });
    expect([status, body.message]).toEqual([
      400,
      expect.stringContaining(Object.keys(options)[0]!),
    ]);
  }
});

it.each([
  ['B', SMALL],
  ['LTA', LARGE],
] as const)('signs JAdES twice at level %s, and gives its content back', async (level, file) => {
  const first = await client.sign(file, { format: 'jades', level });
  const { signature, content } = await client.sign(first.content, { format: 'jades', level });
  expect(signature.result).toMatchObject({ contentType: 'application/jose+json' });
  const report = await client.verify({ name: 'a.jades.json', content }, { include: 'content' });
  const entry = { format: 'jades', level, verdict: 'VALID' };
  expect(report.signatures).toMatchObject([entry, entry]);
  expect(report.contents).toEqual([{ name: 'a', content: file.toString('base64') }]);
});

it('signs detached JAdES for a hash, and at level LTA for a file', async () => {
  const hash = createHash('sha256').update(SMALL).digest('hex');
  for (const [document, options] of [
    [{ hash }, { level: 'B', serialization: 'compact' }],
    [SMALL, { level: 'LTA', packaging: 'detached' }],
  ] as const) {
    const { content } = await client.sign(document, { format: 'jades', ...options });
    expect((await client.verify(SMALL, { signature: content })).signatures).toMatchObject([
      { format: 'jades', verdict: 'VALID', level: options.level },
    ]);
  }
});

it('extends a compact JAdES signature, and a detached one', async () => {
  const options = { format: 'jades', serialization: 'compact' } as const;
  const entries = [{ format: 'jades', verdict: 'VALID', level: 'LTA' }];
  const whole = await client.extend((await client.sign(SMALL, options)).content, { level: 'LTA' });
  expect((await client.verify(whole.content)).signatures).toMatchObject(entries);
  const { content: signature } = await client.sign(SMALL, { ...options, packaging: 'detached' });
  const { content } = await client.extend(SMALL, { level: 'LTA', signature });
  expect((await client.verify(SMALL, { signature: content })).signatures).toMatchObject(entries);
});

it('refuses what JAdES cannot do, and names the cause', async () => {
  const document = { content: btoa('{"a":'.repeat(50_000)) };
  for (const options of [
    { serialization: 'compact', level: 'T' },
    { packaging: 'enveloped' },
    { digestAlgorithm: 'SHA-512' },
  ]) {
    const request = { document, format: 'jades', ...options };
    expect(await tenant.post('/v1/signatures', request)).toMatchObject({
      status: 400,
      body: { message: expect.stringContaining(Object.keys(options)[0]!) },
    });
  }
  expect(await tenant.post('/v1/verifications', { document })).toMatchObject({
    status: 422,
    body: { code: 9005, details: { reason: 'too-complex' } },
  });
});

it('signs a folder as compact JAdES by a template, and takes the content out again', async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => folder.remove());
  const at = (name: string) => join(folder.path, name);
  mkdirSync(at('in'));
  writeFileSync(at('in/a.json'), '{"signature":"Ann"}');
  const template = { name: 'Tokens', format: 'jades', serialization: 'compact' } as const;
  const { id } = await client.templates.create(template);
  const env = { QGW_URL: tenant.url, QGW_API_KEY: tenant.secret };
  for (const command of [
    ['sign', at('in'), '--out', at('out'), '--template-id', id],
    ['verify', at('out/a.json.jws'), '--extract', at('contents')],
  ])
    expect(await runCommand(command, env)).toMatchObject({ code: 0 });
  expect(readFileSync(at('contents/a.json'), 'utf8')).toBe('{"signature":"Ann"}');
});

it('returns the signed content on request, also on a replay, and stores none', async () => {
  const { content } = await client.sign(
    { name: 'a.xml', content: SMALL },
    { format, packaging: 'enveloping' },
  );
  const options = { include: 'content', idempotencyKey: 'once' } as const;
  const first = await client.verify(content, options);
  expect(first.contents).toEqual([{ name: 'a.xml', content: SMALL.toString('base64') }]);
  expect(await client.verify(content, options)).toEqual(first);
  expect(await client.verifications.get(first.id)).toEqual({ ...first, contents: undefined });
  expect(await storedText(stack)).not.toContain('confidential-sum');
});

it.each([
  ['<!DOCTYPE a><a/>', 'doctype-forbidden'],
  ['<a><b></a>', 'not-xml'],
  ['<a>'.repeat(50_000) + '</a>'.repeat(50_000), 'too-complex'],
])('refuses bad XML with 422 (%#)', async (text, reason) => {
  const document = { content: btoa(text) };
  const refusal = { status: 422, body: { code: 9005, details: { reason } } };
  expect(await tenant.post('/v1/signatures', { document, format })).toMatchObject(refusal);
  expect(await tenant.post('/v1/verifications', { document })).toMatchObject(refusal);
});

it("signs a folder's XML by a template, and takes the content out again", async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => folder.remove());
  const [input, output, contents] = ['in', 'out', 'contents'].map((it) =>
    join(folder.path, it),
  ) as [string, string, string];
  mkdirSync(input);
  for (const name of ['a.xml', 'b.XML', 'notes.txt']) writeFileSync(join(input, name), SMALL);
  const { id } = await client.templates.create({ name: 'Invoices', format, profile: 'facturae' });
  const env = { QGW_URL: tenant.url, QGW_API_KEY: tenant.secret };

  expect(
    await runCommand(['sign', input, '--out', output, '--template-id', id], env),
  ).toMatchObject({ code: 0 });
  expect(readdirSync(output).filter((name) => !name.startsWith('.'))).toEqual(['a.xml', 'b.XML']);
  expect(readFileSync(join(output, 'b.XML'), 'utf8')).toContain('>emisor<');
  expect(
    await runCommand(['verify', join(output, 'a.xml'), '--extract', contents], env),
  ).toMatchObject({ code: 0 });
  expect(readFileSync(join(contents, 'a.xml'))).toEqual(SMALL);
});

describe('containers', () => {
  const files = [
    { name: 'a.xml', content: SMALL },
    { name: 'lisad/öö 1.xml', content: LARGE },
  ];
  const inBase64 = files.map(({ name, content }) => ({
    name,
    content: content.toString('base64'),
  }));
  const contentsOf = async (container: Buffer, ...levels: (string | null)[]) => {
    const { signatures, contents } = await client.verify(container, { include: 'content' });
    expect(signatures).toMatchObject(levels.map((level) => ({ level, verdict: 'VALID' })));
    return contents;
  };

  it('signs several documents once for a reference, and then gains a signature', async () => {
    const options = { format: 'asice', level: 'LTA', reference: 'deal' } as const;
    const { signature, content } = await client.sign(files, options);
    expect(signature.result).toMatchObject({ contentType: 'application/vnd.etsi.asic-e+zip' });
    const { id } = await client.documents.create(files[1]!);
    expect((await client.sign([files[0]!, { id }], options)).signature.id).toBe(signature.id);
    const renamed = [files[0]!, { id, name: 'b.xml' }];
    await expect(client.sign(renamed, options)).rejects.toMatchObject({ code: 9008 });

    const twice = await client.sign([{ name: 'a.asice', content }], { format: 'asice' });
    expect(await contentsOf(twice.content, 'LTA', 'B')).toEqual(inBase64);
    expect(await storedText(stack)).not.toContain('confidential-sum');
  });

  it('takes repeated file parts and a template, and replays an idempotent call', async () => {
    const template = {
      name: 'Containers',
      format: 'asice',
      signatureFormat: 'cades',
      level: 'LTA',
    } as const;
    const body = new FormData();
    body.set('templateId', (await client.templates.create(template)).id);
    for (const name of ['a.xml', 'b.xml']) body.append('file', new File([SMALL], name));
    const headers = { Authorization: `Bearer ${tenant.secret}`, 'Idempotency-Key': 'parts' };
    const send = async () =>
      (await fetch(`${tenant.url}/v1/signatures`, { method: 'POST', headers, body })).json();
    const { id } = (await send()) as { id: string };
    expect(await send()).toMatchObject({ id });
    const { content } = await client.signatures.result(id);
    expect(await contentsOf(content, 'LTA', null)).toMatchObject([
      { name: 'a.xml' },
      { name: 'b.xml' },
    ]);
  });

  it('extends a container, and renews its archive timestamp', async () => {
    let { content } = await client.sign(files, { format: 'asice', signatureFormat: 'cades' });
    for (const stamps of [[null], [null, null]]) {
      const extended = await client.extend(content, { level: 'LTA' });
      expect(extended.signature).toMatchObject({ format: 'asice', level: 'LTA' });
      ({ content } = extended);
      expect(await contentsOf(content, 'LTA', ...stamps)).toEqual(inBase64);
    }
  });

  const named = (...names: (string | undefined)[]) =>
    names.map((name) => ({ name, content: 'AA==' }));
  it.each([
    ['documents.1.name is also', { documents: named('a', 'A') }],
    ['documents.1.name is required', { documents: named('a', undefined) }],
    ['documents.0.name must be a file name', { documents: named('../a', 'b') }],
    ['documents.1.name is a name that', { documents: named('a', 'META-INF/signatures.xml') }],
    ['documents.0.content is empty', { documents: [{ name: 'a', content: '' }] }],
    ['1 to 100', { documents: named(...Array.from({ length: 101 }, (_, at) => `${at}`)) }],
    ['documents needs the format asice', { documents: named('a', 'b'), format: 'asics' }],
    ['documents needs the format asice', { documents: named('a', 'b'), format: undefined }],
    ['not be given with document', { documents: named('a'), document: named('b')[0] }],
    ['signatureFormat applies to', { document: named('a')[0], format, signatureFormat: 'cades' }],
  ])('refuses a request whose %s', async (message, fields) => {
    const { status, body } = await tenant.post('/v1/signatures', { format: 'asice', ...fields });
    expect([status, body.message]).toEqual([400, expect.stringContaining(message)]);
  });

  it('refuses a ZIP bomb with 422', async () => {
    const zip = rawZip([
      { name: 'mimetype', content: 'application/vnd.etsi.asic-e+zip' },
      { name: 'a', content: '', method: 8, size: 2 ** 31 },
    ]);
    const document = { content: zip.toString('base64') };
    const refusal = { status: 422, body: { code: 9005, details: { reason: 'too-complex' } } };
    expect(await tenant.post('/v1/signatures', { document, format: 'asice' })).toMatchObject(
      refusal,
    );
    expect(await tenant.post('/v1/verifications', { document })).toMatchObject(refusal);
  });

  it('signs a folder as one container, once, and takes the files out again', async () => {
    const folder = await temporaryFolder();
    onTestFinished(() => folder.remove());
    const at = (...path: string[]) => join(folder.path, ...path);
    mkdirSync(at('in', 'lisad'), { recursive: true });
    for (const { name, content } of files) writeFileSync(at('in', name), content);
    const env = { QGW_URL: tenant.url, QGW_API_KEY: tenant.secret };
    const sign = () =>
      runCommand(['sign', at('in'), '--out', at('out'), '--container', 'deal'], env);

    expect(await sign()).toMatchObject({ code: 0, output: expect.stringContaining('1 signed') });
    expect((await sign()).output).toContain('1 already signed');
    const verify = ['verify', at('out', 'deal.asice'), '--extract', at('files')];
    expect(await runCommand(verify, env)).toMatchObject({ code: 0 });
    expect(readdirSync(at('files'))).toEqual(['a.xml', 'lisad_öö 1.xml']);
  });

  it("verifies a folder, and keeps the containers' names inside the target", async () => {
    const folder = await temporaryFolder();
    onTestFinished(() => folder.remove());
    const at = (...path: string[]) => join(folder.path, ...path);
    const containerOf = (...names: string[]) =>
      rawZip([
        { name: 'mimetype', content: 'application/vnd.etsi.asic-e+zip' },
        ...names.map((name) => ({ name, content: name })),
      ]);
    const odd = containerOf('.profile', 'a/b', 'a_b', '-rf', 'x\u202e:y');
    for (const path of ['in/deep', 'empty']) mkdirSync(at(path), { recursive: true });
    writeFileSync(at('in/deep/odd.asice'), (await client.sign(odd, { format: 'asice' })).content);
    writeFileSync(at('in/up.asice'), containerOf('../up'));
    writeFileSync(at('in/root.asice'), containerOf(at('root')));
    writeFileSync(at('in/notes.txt'), 'Left out');
    symlinkSync(at('gone'), at('in/link.pdf'));

    const { code, output } = await runCommand(
      ['verify', at('in'), at('empty'), '--extract', at('files'), '--json'],
      { QGW_URL: tenant.url, QGW_API_KEY: tenant.secret },
    );
    const failure = (path: string, words: string) => ({
      input: at(path),
      error: { message: expect.stringContaining(words) },
    });
    expect(JSON.parse(output).files).toMatchObject([
      failure('in/link.pdf', 'no such file'),
      { input: at('in/deep/odd.asice'), verification: { verdict: 'VALID' } },
      failure('in/root.asice', 'leads out'),
      failure('in/up.asice', 'leads out'),
      failure('empty', 'nothing to verify'),
    ]);
    expect(code).toBe(1);
    expect(readdirSync(folder.path)).toEqual(['empty', 'files', 'in']);
    expect(readdirSync(at('files'))).toEqual(['a_b', 'a_b-2', 'profile', 'rf', 'x_y']);
  });
});

it('signs a .p7m on the command line, and adds a signer under the same name', async () => {
  const folder = await temporaryFolder();
  onTestFinished(() => folder.remove());
  const at = (name: string) => join(folder.path, name);
  writeFileSync(at('a.xml'), SMALL);
  const run = async (...args: string[]) =>
    expect(
      await runCommand(args, { QGW_URL: tenant.url, QGW_API_KEY: tenant.secret }),
    ).toMatchObject({ code: 0 });
  const options = ['--format', 'cades', '--packaging', 'enveloping'];
  await run('sign', at('a.xml'), '--out', at('once'), ...options);
  await run('sign', at('once'), '--out', at('twice'), ...options);
  expect((await client.verify(readFileSync(at('twice/a.xml.p7m')))).signatures).toHaveLength(2);
  await run('verify', at('twice/a.xml.p7m'), '--extract', at('contents'));
  expect(readFileSync(at('contents/a.xml'))).toEqual(SMALL);
});
