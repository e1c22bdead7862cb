import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { fromBufferPromise } from 'yauzl';
import { ZipFile } from 'yazl';
import { formatNamed, isRejection, verifyDocument } from '#formats';
import { collectValidationData, importPem, requestTimestamp } from '#pki';
import { formatCorpus, formatsFolder } from '../support/format-corpus.js';
import {
  accessTo,
  type Parties,
  signInProcess,
  type SignOptions,
} from '../support/format-signer.js';
import { derOf } from '../support/openssl-cms.js';
import { opensslVerifiesCms, runOnFiles } from '../support/openssl-pki.js';
import { httpSources, RevocationStandIn } from '../support/openssl-revocation.js';
import {
  opensslTimestampReply,
  opensslVerifiesTimestamp,
  TIMESTAMPING,
} from '../support/openssl-tsa.js';
import { HAS_DESCRIPTOR, littleEndian, type RawEntry, rawZip } from '../support/raw-zip.js';
import {
  checkEtsiSchemas,
  santuarioMissing,
  santuarioVerify,
  xmlsecVerify,
} from '../support/xml-validators.js';

type Files = Record<string, Buffer>;

const NAME = 'Größe 100% #1+&.txt';
const DATA = Buffer.from('Pay 100 EUR.\r\n');
const ASICE = 'application/vnd.etsi.asic-e+zip';
const ASICS = 'application/vnd.etsi.asic-s+zip';
const ARCHIVE_MANIFEST = 'META-INF/ASiCArchiveManifest.xml';
const KINDS = [
  ['asice', 'xades'],
  ['asice', 'cades'],
  ['asics', 'xades'],
  ['asics', 'cades'],
] as const;

let ca: RevocationStandIn;
let parties: Parties;
/** Santuario and the schemas judge these at the end, in one run each. */
const xmlFiles = new Set<string>();

beforeAll(async () => {
  ca = await RevocationStandIn.start();
  const authority = await ca.issue({ keyType: 'ec', extensions: TIMESTAMPING });
  const { privateKeyPem, chainPem } = await ca.issue({ keyType: 'ec' });
  parties = {
    key: await importPem(privateKeyPem, chainPem, new Date()),
    timestamp: (digest) => requestTimestamp(digest, (it) => opensslTimestampReply(authority, it)),
    sources: httpSources,
  };
});
afterAll(() => ca?.stop());

/** Each answer is fetched once, since OpenSSL takes a process to make one. */
const answers = new Map<string, Promise<Buffer>>();
const sources: Parties['sources'] = {
  fetch: (query) =>
    answers.get(query.key) ?? answers.set(query.key, httpSources.fetch(query)).get(query.key)!,
};

const sign = (file: Buffer, options: Partial<SignOptions> = {}) =>
  signInProcess(file, { format: 'asice', name: NAME, ...options }, parties);

const made = new Map<string, Promise<Buffer>>();
function signedAs(
  format: 'asice' | 'asics',
  signatureFormat: 'xades' | 'cades',
  level: SignOptions['level'] = 'B',
) {
  const key = format + signatureFormat + level;
  if (!made.has(key)) made.set(key, sign(DATA, { format, signatureFormat, level }));
  return made.get(key)!;
}

const verify = (document: Buffer, { offline = false } = {}) =>
  verifyDocument(
    { document },
    {
      trustedRoots: [derOf(ca.rootPem)],
      now: new Date(),
      sources: offline ? undefined : sources,
      includeContent: true,
    },
  );

function extend(file: Buffer, level: 'T' | 'LT' | 'LTA') {
  const { fileExtension, packagings } = formatNamed('asice');
  const { key, timestamp } = parties;
  return fileExtension!.extend({
    level,
    packaging: packagings[0],
    document: accessTo(file),
    timestamp,
    signatureData: (token) => collectValidationData({ chain: key.chain, token }, httpSources),
    timestampData: (token, known) => collectValidationData(token, httpSources, known),
  });
}

async function unzip(file: Buffer): Promise<Files> {
  const zip = await fromBufferPromise(file);
  const files: Files = {};
  for await (const entry of zip.eachEntry()) {
    files[entry.fileName] = await buffer(await zip.openReadStreamPromise(entry));
  }
  return files;
}

const entriesOf = (files: Files): RawEntry[] =>
  Object.entries(files).map(([name, content]) => ({ name, content }));
const zipOf = (files: Files) => rawZip(entriesOf(files));
const sha256 = (data: Buffer) => createHash('sha256').update(data).digest();

async function levelsIn(file: Buffer, options?: Parameters<typeof verify>[1]) {
  const { signatures } = await verify(file, options);
  expect(signatures.flatMap(({ reasons }) => reasons)).toEqual([]);
  return signatures.map(({ level }) => level ?? 'timestamp');
}

async function codesIn(file: Buffer) {
  const { signatures } = await verify(file);
  return [...new Set(signatures.flatMap(({ reasons }) => reasons.map(({ code }) => code)))];
}

/** xmlsec1 and OpenSSL judge every signature and timestamp file. */
async function expectOthersAccept(container: Buffer) {
  const files = await unzip(container);
  const texts = Object.entries(files).map(([name, content]) => [name, String(content)] as const);
  for (const [name, text] of texts.filter(([it]) => it.startsWith('META-INF/'))) {
    if (text.includes('<asic:')) xmlFiles.add(text);
    const manifest = texts.find(([, it]) => it.includes(`<asic:SigReference URI="${name}"`));
    const covered = manifest ? files[manifest[0]]! : DATA;
    if (name.endsWith('.p7s'))
      expect(await opensslVerifiesCms(files[name]!, covered, ca.rootPem)).toBe(true);
    // OpenSSL's `ts` cannot read a token that has gained an OCSP answer.
    if (name.endsWith('.tst') && manifest?.[0] === ARCHIVE_MANIFEST)
      expect(await opensslVerifiesTimestamp(files[name]!, covered, ca.rootPem)).toBe(true);
    const references = text.matchAll(
      /<asic:DataObjectReference URI="(.*?)".*?<ds:DigestValue>(.*?)</g,
    );
    for (const [, uri, digest] of references)
      expect(sha256(files[decodeURIComponent(uri!)]!).toString('base64')).toBe(digest);
    for (let position = 1; position < text.split('<ds:Signature ').length; position++)
      await xmlsecVerify(files[name]!, ca.rootPem, { position, beside: { [NAME]: DATA } });
  }
}

describe.each(KINDS)('%s with %s', (format, inner) => {
  const usesManifest = format === 'asice' && inner === 'cades';
  const stamps = (count: number) => Array<string>(usesManifest ? count : 0).fill('timestamp');

  it.each(['B', 'T', 'LT', 'LTA'] as const)(
    'signs at level %s, as others accept',
    async (level) => {
      const signed = await signedAs(format, inner, level);
      const offline = level.startsWith('LT');
      expect(await levelsIn(signed, { offline })).toEqual([
        level,
        ...stamps(level === 'LTA' ? 1 : 0),
      ]);
      const { signatures, contents } = await verify(signed);
      const signedData = [{ name: NAME, sha256: sha256(DATA).toString('hex') }];
      expect(signatures[0]).toMatchObject({ format, signedData, coversWholeDocument: true });
      expect(contents).toEqual([{ name: NAME, content: DATA }]);
      expect(signed.toString('latin1', 30, 69)).toBe(
        `mimetype${format === 'asice' ? ASICE : ASICS}`,
      );
      await expectOthersAccept(signed);
    },
  );

  it("adds a signature in the container's own format, and keeps the earlier one", async () => {
    const twice = await sign(await signedAs(format, inner, 'LTA'), { format, name: 'other.zip' });
    expect((await levelsIn(twice)).sort()).toEqual(['B', 'LTA', ...stamps(1)]);
    expect((await verify(twice)).contents).toEqual([{ name: NAME, content: DATA }]);
    await expectOthersAccept(twice);
    const other = inner === 'xades' ? 'cades' : 'xades';
    await expect(sign(twice, { format, signatureFormat: other })).rejects.toMatchObject({
      reason: 'changes-forbidden',
    });
  });

  it('extends every signature, and renews the archive timestamp', async () => {
    const stamped = await extend(await sign(await signedAs(format, inner), { format }), 'T');
    expect(await levelsIn(stamped)).toEqual(['T', 'T']);
    const archived = await extend(stamped, 'LTA');
    const renewed = await extend(archived, 'LTA');
    expect(renewed.length).toBeGreaterThan(archived.length);
    expect(await levelsIn(renewed, { offline: true })).toEqual(['LTA', 'LTA', ...stamps(2)]);
    await expectOthersAccept(renewed);
    if (!usesManifest) return;
    const [before, after] = [await unzip(archived), await unzip(renewed)];
    expect(after['META-INF/ASiCArchiveManifest001.xml']).toEqual(before[ARCHIVE_MANIFEST]);
    expect(String(after[ARCHIVE_MANIFEST])).toMatch(/Manifest001.xml"[^>]* Rootfile="true"/);
  });

  it('is never valid once the data, a manifest or its name has changed', async () => {
    const files = await unzip(await signedAs(format, inner));
    const targets = Object.keys(files).filter((it) => it === NAME || it.includes('ASiCManifest'));
    const change = fc.tuple(
      fc.constantFrom(...targets),
      fc.nat(),
      fc.integer({ min: 1, max: 255 }),
    );
    for (const [name, at, mask] of fc.sample(change, { seed: 19, numRuns: 25 })) {
      const content = Buffer.from(files[name]!);
      content[at % content.length]! ^= mask;
      expect((await verify(zipOf({ ...files, [name]: content }))).verdict).toBe('INVALID');
    }
    const { [NAME]: _, ...others } = files;
    expect(await codesIn(zipOf(others))).toEqual(['content-missing']);
    expect((await verify(zipOf({ ...files, [NAME]: Buffer.from('x') }))).contents).toEqual([]);
  });

  it.each([
    'added.txt',
    'META-INF/added.txt',
    'META-INF/ASiCManifest9.xml',
    'META-INF/signatures9.xml',
  ])('reports %s, which no signature covers', async (name) => {
    const files = await unzip(await signedAs(format, inner));
    const added = zipOf({ [name]: Buffer.from('<pay>900</pay>'), ...files });
    expect(await codesIn(added)).toEqual(['content-unsigned']);
    expect((await verify(added)).contents).toEqual([{ name: NAME, content: DATA }]);
  });
});

describe('timestamps', () => {
  const stampedOnly = async () => ({
    mimetype: Buffer.from(ASICS),
    [NAME]: DATA,
    'META-INF/timestamp.tst': (await parties.timestamp(sha256(DATA))).token,
  });

  it('verifies and renews an ASiC-S that has only a timestamp, but signs none', async () => {
    const files = await stampedOnly();
    expect(await verify(zipOf(files))).toMatchObject({
      verdict: 'VALID',
      signatures: [{ format: 'asics', kind: 'document-timestamp', coversWholeDocument: true }],
      contents: [{ name: NAME, content: DATA }],
    });
    expect(await codesIn(zipOf({ ...files, [NAME]: Buffer.from('x') }))).toContain(
      'content-changed',
    );
    const renewed = await extend(zipOf(files), 'LTA');
    expect(await levelsIn(renewed)).toEqual(['timestamp', 'timestamp']);
    await expectOthersAccept(renewed);
    await expect(sign(renewed, { format: 'asics' })).rejects.toMatchObject({
      reason: 'changes-forbidden',
    });
  });

  it('does not take a timestamp on an added file for a signature', async () => {
    const files = await unzip(await signedAs('asice', 'cades'));
    const archived = await extend(zipOf({ ...files, 'added.txt': DATA }), 'LTA');
    expect(await codesIn(archived)).toEqual(['content-unsigned']);
    expect((await verify(archived)).contents).toEqual([{ name: NAME, content: DATA }]);
  });

  it('does not count an archive timestamp that leaves the data out', async () => {
    const files = await unzip(await signedAs('asice', 'cades', 'LTA'));
    const ofData = /<asic:DataObjectReference URI="Gr.*?<\/asic:DataObjectReference>/;
    const manifest = Buffer.from(String(files[ARCHIVE_MANIFEST]).replace(ofData, ''));
    const { token } = await parties.timestamp(sha256(manifest));
    const partial = { ...files, [ARCHIVE_MANIFEST]: manifest, 'META-INF/timestamp001.tst': token };
    expect(await levelsIn(zipOf(partial))).toEqual(['LT', 'timestamp']);
  });
});

describe('documents', () => {
  it.each([
    [
      'an office file',
      zipOf({
        mimetype: Buffer.from('application/vnd.oasis.opendocument.text'),
        'META-INF/documentsignatures.xml': DATA,
      }),
    ],
    ['a plain ZIP', zipOf({ 'a.txt': DATA })],
    ['a broken ZIP', zipOf({ 'a.txt': DATA }).subarray(0, 50)],
    ['a container of the other kind', zipOf({ mimetype: Buffer.from(ASICS), 'a.txt': DATA })],
  ])('signs %s as one file', async (_, content) => {
    expect(await verify(await sign(content))).toMatchObject({
      verdict: 'VALID',
      contents: [{ content }],
    });
  });

  it.each([
    ['../../a.txt', 'a.txt'],
    ['C:a.txt', '_C:a.txt'],
    ['mimetype', '_mimetype'],
    ['a\nb', 'a_b'],
    [undefined, 'document'],
  ])('puts the document %j under the name %s', async (name, entry) => {
    expect((await verify(await sign(DATA, { name }))).contents).toEqual([
      { name: entry, content: DATA },
    ]);
  });

  it('states the media type that the container already lists', async () => {
    const files = await unzip(await signedAs('asice', 'xades'));
    const list = String(files['META-INF/manifest.xml']).replace('text/plain', 'text/x-own');
    const twice = await sign(zipOf({ ...files, 'META-INF/manifest.xml': Buffer.from(list) }));
    expect(String((await unzip(twice))['META-INF/signatures002.xml'])).toContain('>text/x-own<');
  });

  it('writes a ZIP that unzip accepts, and that is no bomb however well it would compress', async () => {
    await runOnFiles('unzip', ['-t', 'zip'], { zip: await signedAs('asice', 'cades', 'LTA') });
    const large = await sign(Buffer.alloc(72 * 2 ** 20), {
      format: 'asics',
      signatureFormat: 'cades',
    });
    expect((await verify(large)).verdict).toBe('VALID');
  });

  it.each([
    [1, 17 * 2 ** 20],
    [250, 2 ** 14],
  ])('keeps %i files of %i bytes compressed if they came so', async (count, size) => {
    const zip = new ZipFile();
    zip.addBuffer(Buffer.from(ASICE), 'mimetype', { compress: false });
    for (let at = 0; at < count; at++) {
      zip.addBuffer(Buffer.alloc(size), `${at}.bin`, { compressionLevel: 1 });
    }
    zip.end();
    const signed = await sign(await buffer(zip.outputStream));
    expect(signed.length).toBeLessThan(2 ** 20);
    expect(await levelsIn(signed)).toEqual(['B']);
  });
});

describe('ZIPs', () => {
  let entries: RawEntry[];
  beforeAll(async () => void (entries = entriesOf(await unzip(await signedAs('asice', 'xades')))));
  const withData = (change: Partial<RawEntry>) =>
    rawZip(entries.map((it) => (it.name === NAME ? { ...it, ...change } : it)));
  const withAdded = (added: RawEntry, count?: number) => rawZip([...entries, added], count);
  const other = { name: 'other.txt', content: 'Pay 900 EUR.' };
  const unicodeName = (raw: string, name: string) =>
    Buffer.concat([
      littleEndian([2, 2, 1, 4], 0x7075, 5 + name.length, 1, crc32(raw)),
      Buffer.from(name),
    ]);

  it('reads data descriptors, folders, any order, ZIP64 and comments', async () => {
    const streamed = entries.map((it) => ({ ...it, method: 8, flags: HAS_DESCRIPTOR })).reverse();
    expect(await levelsIn(rawZip([{ name: 'META-INF/', content: '' }, ...streamed]))).toEqual([
      'B',
    ]);
    const zip = new ZipFile();
    for (const { name, content } of entries)
      zip.addBuffer(Buffer.from(content), String(name), { forceZip64Format: true });
    zip.end({ forceZip64Format: true, comment: `mimetype=${ASICE}` });
    expect(await levelsIn(await buffer(zip.outputStream))).toEqual(['B']);
  });

  it('tells an unsigned container from any other ZIP', async () => {
    expect((await verify(rawZip([entries[0]!, other]))).verdict).toBe('UNSIGNED');
    await expect(verify(rawZip([other]))).rejects.toMatchObject({ reason: 'not-a-pdf' });
  });

  it.each<[string, RegExp, () => Buffer]>([
    ['two entries of one name', /same name/, () => withAdded({ ...other, name: NAME })],
    [
      'the same with a backslash',
      /same name/,
      () => withAdded({ ...other, name: 'META-INF\\manifest.xml' }),
    ],
    ['another local name', /disagree/, () => withData({ local: { name: other.name } })],
    ['another local size', /disagree/, () => withData({ local: { packedSize: 3 } })],
    ['another local method', /disagree/, () => withData({ local: { method: 8 } })],
    [
      'another local Unicode name',
      /disagree|two names/,
      () => withData({ local: { extra: unicodeName(NAME, 'b') } }),
    ],
    [
      'a second, Unicode name',
      /two names/,
      () => withAdded({ ...other, extra: unicodeName(other.name, 'b') }),
    ],
    [
      'an entry that the directory omits',
      /does not list/,
      () => withAdded({ ...other, isUnlisted: true }),
    ],
    ['an entry past the stated count', /does not list/, () => withAdded(other, entries.length)],
    [
      'another ZIP before it',
      /damaged/,
      () => Buffer.concat([rawZip([entries[0]!, other]), rawZip(entries)]),
    ],
    ['data after it', /whole ZIP/, () => Buffer.concat([rawZip(entries), DATA])],
    [
      'data behind a compressed stream',
      /size/,
      () => withData({ method: 8, tail: rawZip([other]) }),
    ],
    ['overlapping entries', /overlap/, () => withData({ packedSize: 99, size: 99 })],
    ['a wrong checksum', /checksum/, () => withData({ crc: 1 })],
    [
      'a bomb that states a small size',
      /size/,
      () => withData({ method: 8, content: Buffer.alloc(2 ** 22), size: 9 }),
    ],
    ['a bomb that states its size', /unpacks to/, () => withData({ method: 8, size: 2 ** 27 })],
    ['too many entries', /10,000 entries/, () => rawZip(entries, 10_001)],
    ['an encrypted entry', /encrypted/, () => withData({ method: 8, flags: 1 })],
    ['a name that leads out', /leads out/, () => withAdded({ ...other, name: '../a' })],
    ['an absolute name', /leads out/, () => withAdded({ ...other, name: '/a' })],
    ['content in a folder entry', /folder/, () => withAdded({ ...other, name: 'a/' })],
  ])('neither verifies nor signs one with %s', async (_, message, make) => {
    const refusal = { name: 'ContainerRejected', message: expect.stringMatching(message) };
    await expect(verify(make())).rejects.toMatchObject(refusal);
    await expect(sign(make())).rejects.toMatchObject(refusal);
  });

  it('refuses a manifest that has one large file hashed without end', async () => {
    const reference = '<DataObjectReference URI="a"/>';
    const manifest = `<m><SigReference URI="META-INF/signature.p7s"/>${reference.repeat(9000)}</m>`;
    const file = rawZip([
      entries[0]!,
      { name: 'a', content: Buffer.alloc(2 ** 20), method: 8 },
      { name: 'META-INF/ASiCManifest.xml', content: manifest },
      { name: 'META-INF/signature.p7s', content: '' },
    ]);
    await expect(verify(file)).rejects.toMatchObject({ reason: 'too-complex' });
  });

  it('answers a damaged ZIP with a report or a refusal, and with no other content', async () => {
    const signed = await signedAs('asice', 'cades');
    const headers = [...signed.toString('latin1').matchAll(/PK/g)].map(({ index }) => index);
    const change = fc.tuple(fc.constantFrom(...headers), fc.nat(70), fc.nat(255));
    for (const changes of fc.sample(fc.array(change, { minLength: 1, maxLength: 2 }), {
      seed: 19,
      numRuns: 250,
    })) {
      const file = Buffer.from(signed);
      for (const [header, at, byte] of changes) file[Math.max(4, header + at)] = byte;
      const outcome = await verify(file).catch((error: Error) => error);
      if (outcome instanceof Error) expect(isRejection(outcome)).toBe(true);
      else if (outcome.verdict === 'VALID')
        expect(outcome.contents).toEqual([{ name: NAME, content: DATA }]);
    }
  });
});

describe.skipIf(!formatsFolder)('public containers', () => {
  const corpus = formatCorpus('asic');

  it.each(corpus)(
    'judges $file as its label says',
    async ({ read, signatures: count, intact, traits }) => {
      const { signatures, contents } = await verify(read(), { offline: true });
      const format = traits.includes('ASiC-S') ? 'asics' : 'asice';
      const entry = { format, intact, coversWholeDocument: true };
      expect(signatures.filter(({ kind }) => kind === 'signature')).toMatchObject(
        Array(count).fill(entry),
      );
      expect(traits).toContain(`data-files=${intact ? contents!.length : 1}`);
      if (!intact) return;
      expect(signatures.every((it) => it.intact)).toBe(true);
      expect(signatures.flatMap((it) => it.reasons.map(({ code }) => code))).not.toContain(
        'timestamp-broken',
      );

      const after = await verify(await sign(read(), { format }), { offline: true });
      expect(after.signatures).toMatchObject(
        [...signatures, entry].map((it) => ({ intact: it.intact })),
      );
      expect(after.contents).toEqual(contents);
    },
  );

  it("writes signature files and manifests that fit ETSI's schemas", async () => {
    expect(xmlFiles.size).toBeGreaterThan(15);
    await checkEtsiSchemas([...xmlFiles]);
  });
});

it.skipIf(santuarioMissing)('writes signatures that Santuario accepts', async () => {
  const files = [...xmlFiles]
    .filter((it) => it.includes('<ds:Signature '))
    .map((it) => Buffer.from(it));
  const results = await santuarioVerify(files, DATA);
  expect(results.length).toBeGreaterThan(10);
  expect(new Set(results.flat())).toEqual(new Set([true]));
});
