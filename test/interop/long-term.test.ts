import { createHash, X509Certificate } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { addValidationData } from '#cades';
import { verifyDocument } from '#formats';
import { appendValidationData, embedCms, prepareDocumentTimestamp, preparePades } from '#pades';
import { BudgetExceeded, inspectSignatures } from '#pdf';
import {
  addSignatureTimestamp,
  answerTimestampRequest,
  collectValidationData,
  createCmsBuilder,
  createSandboxAuthority,
  der,
  importPem,
  issueSandboxCredential,
  issueSandboxTimestampAuthority,
  joinCms,
  type KeyMaterial,
  MAX_TIMESTAMP_SIZE,
  oid,
  requestTimestamp,
  sandboxCrlFor,
  sequence,
  SIGNATURE_TIMESTAMP_ROOM,
  signWithKey,
  splitCms,
  Tag,
  type TimestampFunction,
  type ValidationData,
  type ValidationSources,
} from '#pki';
import { corpus } from '../support/corpus.js';
import { openssl, opensslAccepts, opensslVerifiesCms } from '../support/openssl-pki.js';
import { signInProcess } from '../support/format-signer.js';
import { httpSources, RevocationStandIn } from '../support/openssl-revocation.js';
import { opensslTimestampReply, TIMESTAMPING } from '../support/openssl-tsa.js';
import {
  condaValidatorsMissing,
  pdfsig,
  pyhankoValidate,
  qpdfObjects,
  qpdfRewrite,
} from '../support/pdf-validators.js';
import { onePagePdf, samplePdf } from '../support/sample-pdfs.js';
import { digestOf } from '../support/sign-pdf.js';

interface Parties {
  key: KeyMaterial;
  timestamp: TimestampFunction;
  /** For the document timestamp, where that comes from another authority. */
  archiveTimestamp?: TimestampFunction;
  sources: ValidationSources;
}
type Levels = Record<'T' | 'LT' | 'LTA', Buffer> & { data: ValidationData; password?: string };

let ca: RevocationStandIn;
/** Apart, so that the timestamp authority's CRL says nothing of the signer. */
let timestampCa: RevocationStandIn;
let real: Parties;
let sandbox: Parties;
let roots: (string | Buffer)[];
const signed: Record<string, Levels> = {};

async function signAtEachLevel(
  document: Buffer,
  { key, timestamp, archiveTimestamp = timestamp, sources }: Parties,
  { password, certify }: { password?: string; certify?: 'no-changes' } = {},
): Promise<Levels> {
  const builder = createCmsBuilder(key.chain);
  const options = { signingTime: new Date(), password, certify, quick: false };
  const prepared = preparePades(document, options, builder.maxSize + SIGNATURE_TIMESTAMP_ROOM);
  const basic = await builder.build(digestOf(document, prepared), signWithKey(key.privateKey));
  const cms = await addSignatureTimestamp(basic, timestamp);
  const T = Buffer.concat([document, embedCms(prepared, cms)]);

  const data = await collectValidationData(cms, sources);
  const LT = Buffer.concat([T, appendValidationData(T, { password }, data)]);

  const stamp = prepareDocumentTimestamp(LT, { password }, MAX_TIMESTAMP_SIZE);
  const { token } = await archiveTimestamp(digestOf(LT, stamp));
  const stamped = Buffer.concat([LT, embedCms(stamp, token)]);
  const more = await collectValidationData(token, sources, data);
  const LTA = Buffer.concat([stamped, appendValidationData(stamped, { password }, more)]);
  return { T, LT, LTA, data, password };
}

async function asTheService(file: Buffer, parties: Parties) {
  const tail = await signInProcess(file, { format: 'pades', level: 'LTA' }, parties);
  return Buffer.concat([file, tail]);
}

/** The number of certificates, OCSP answers and CRLs in the DSS, as qpdf reads it. */
async function storeOf(file: Buffer) {
  const objects: any = await qpdfObjects(file);
  const resolve = (value: any) => (typeof value === 'string' ? objects[value] : value);
  const store = resolve(resolve(objects.trailer['/Root'])['/DSS']);
  return ['/Certs', '/OCSPs', '/CRLs'].map((key) => resolve(store[key])?.length ?? 0);
}

beforeAll(async () => {
  ca = await RevocationStandIn.start();
  ca.responder = await ca.issueResponder();
  const signer = await ca.issue({ keyType: 'rsa' });
  const key = await importPem(signer.privateKeyPem, signer.chainPem, new Date());
  timestampCa = await RevocationStandIn.start();
  const tsa = await timestampCa.issue({ extensions: TIMESTAMPING, sources: ['crl'] });
  real = {
    key,
    timestamp: (digest) => requestTimestamp(digest, (it) => opensslTimestampReply(tsa, it)),
    sources: httpSources,
  };

  const authority = await createSandboxAuthority();
  const timestampKey = await issueSandboxTimestampAuthority(authority);
  sandbox = {
    key: await issueSandboxCredential(authority, { name: 'Test' }),
    timestamp: (digest) =>
      requestTimestamp(digest, (it) => answerTimestampRequest(timestampKey, it)),
    sources: { ...httpSources, localCrl: (it) => Promise.resolve(sandboxCrlFor(authority, it)) },
  };
  roots = [ca.rootPem, authority.certificate, timestampCa.rootPem];

  const plain = samplePdf();
  const encrypted = async (...options: string[]) =>
    signAtEachLevel(
      await qpdfRewrite(plain, [
        '--allow-weak-crypto',
        '--encrypt',
        'user',
        'owner',
        ...options,
        '--',
      ]),
      real,
      { password: 'user' },
    );
  signed.plain = await signAtEachLevel(plain, real);
  signed.sandbox = await signAtEachLevel(plain, sandbox);
  signed.objectStreams = await signAtEachLevel(
    await qpdfRewrite(plain, ['--object-streams=generate']),
    real,
  );
  signed.certified = await signAtEachLevel(plain, real, { certify: 'no-changes' });
  signed.twoAuthorities = await signAtEachLevel(plain, {
    ...sandbox,
    archiveTimestamp: real.timestamp,
  });
  signed.fitted = { ...signed.plain, LTA: await asTheService(plain, real) };
  signed.aes256 = await encrypted('256');
  signed.rc4 = await encrypted('128', '--use-aes=n');
}, 120_000);
afterAll(() => Promise.all([ca.stop(), timestampCa.stop()]));

describe('PAdES for the long term', () => {
  const filesAt = (level: 'T' | 'LT' | 'LTA') =>
    Object.values(signed).map((levels) => ({ content: levels[level], password: levels.password }));
  const named = (results: object[]) =>
    Object.fromEntries(Object.keys(signed).map((name, index) => [name, results[index]]));
  const eachTo = (expected: object) => named(Object.keys(signed).map(() => expected));

  it('is intact for pdfsig at every level', async () => {
    for (const level of ['T', 'LT', 'LTA'] as const) {
      const results = await Promise.all(
        filesAt(level).map(async (it) => (await pdfsig(it.content, it.password))[0]!),
      );
      expect(named(results)).toMatchObject(eachTo({ valid: true, coversWholeFile: level === 'T' }));
    }
  });

  it.skipIf(condaValidatorsMissing)(
    'validates offline in pyHanko at LT, and not at T',
    async () => {
      const { T, data } = signed.plain!;
      const butSigner = { ...data, ocspResponses: data.ocspResponses.slice(1) };
      const bare = Buffer.concat([T, appendValidationData(T, {}, butSigner)]);
      const [withoutStore, withoutStatus, ...results] = await pyhankoValidate(
        [T, bare, ...filesAt('LT')],
        { roots, longTerm: 'pades', retroactive: true },
      );
      expect(named(results)).toMatchObject(
        eachTo({
          signatures: [{ bottomLine: true, timestampTrusted: true, changes: 'LTA_UPDATES' }],
        }),
      );
      expect(withoutStore!.signatures[0]!.error).toMatch(/DSS/);
      expect(withoutStatus!.signatures).toMatchObject([
        { valid: true, timestampTrusted: true, trusted: false },
      ]);
    },
  );

  it.skipIf(condaValidatorsMissing)(
    'validates offline in pyHanko at LTA, and not at LT',
    async () => {
      const [lower, ...results] = await pyhankoValidate([signed.plain!.LT, ...filesAt('LTA')], {
        roots,
        longTerm: 'pades-lta',
        retroactive: true,
      });
      const signatures = [
        { type: 'Sig', bottomLine: true, changes: 'LTA_UPDATES' },
        { type: 'DocTimeStamp', intact: true, valid: true, trusted: true },
      ];
      expect(named(results)).toMatchObject(eachTo({ signatures }));
      expect(lower!.signatures[0]!.error).toMatch(/LTA/);
    },
  );

  const withStores = corpus.filter(({ traits, sign }) => sign === 'sign' && traits.includes('DSS'));
  it.skipIf(condaValidatorsMissing || withStores.length === 0)(
    "adds to other programs' stores in a way that pyHanko accepts",
    async () => {
      const files = [];
      for (const { read } of withStores) files.push((await signAtEachLevel(read(), sandbox)).LT);
      const results = await pyhankoValidate(files, { roots, strict: false });
      expect(results.map(({ signatures }) => signatures.at(-1))).toMatchObject(
        files.map(() => ({ bottomLine: true, changes: 'LTA_UPDATES' })),
      );
    },
  );

  it('stores each item once, and follows the document timestamp only with what is new', async () => {
    // Two chains of three, and the responder.
    expect(await storeOf(signed.plain!.LT)).toEqual([7, 3, 1]);
    expect(await storeOf(signed.plain!.LTA)).toEqual([7, 3, 1]);
    expect(await storeOf(signed.sandbox!.LTA)).toEqual([3, 0, 1]);
    expect(await storeOf(signed.twoAuthorities!.LTA)).toEqual([6, 1, 2]);
    const revisions = (file: Buffer) => file.toString('latin1').split('%%EOF').length;
    expect(revisions(signed.plain!.LTA) - revisions(signed.plain!.LT)).toBe(1);
  });

  it.skipIf(condaValidatorsMissing)(
    'keeps an earlier signature valid under a second one',
    async () => {
      const { LTA } = await signAtEachLevel(signed.plain!.LTA, sandbox);
      expect(await storeOf(LTA)).toEqual([10, 3, 2]);
      const [result] = await pyhankoValidate([LTA], {
        roots,
        longTerm: 'pades-lta',
        retroactive: true,
      });
      expect(result!.signatures).toMatchObject(Array(4).fill({ bottomLine: true }));
    },
  );

  it.each([
    { moreBytes: 0, timestamps: 2, room: (size: number) => size + 2048 },
    { moreBytes: 3000, timestamps: 3, room: () => MAX_TIMESTAMP_SIZE },
  ])('makes room for an archive timestamp that is $moreBytes bytes longer', async (expected) => {
    const tokens: Buffer[] = [];
    const timestamp: TimestampFunction = async (digest) => {
      const stamp = await sandbox.timestamp(digest);
      const parts = splitCms(stamp.token);
      const filler = sequence(oid('2.999.2'), der(Tag.set, sequence()));
      const count = tokens.length > 0 ? expected.moreBytes / filler.length : 0;
      parts.unsignedAttributes.push(...Array<Buffer>(Math.ceil(count)).fill(filler));
      tokens.push(joinCms(parts));
      return { ...stamp, token: tokens.at(-1)! };
    };
    const file = await asTheService(samplePdf(), { ...sandbox, timestamp });
    expect(tokens).toHaveLength(expected.timestamps);
    expect(inspectSignatures(file).at(-1)!.contents).toHaveLength(expected.room(tokens[0]!.length));
    const report = await verifyDocument(
      { document: file },
      { trustedRoots: [roots[1] as Buffer], now: new Date() },
    );
    expect(report).toMatchObject({ verdict: 'VALID', signatures: [{ level: 'LTA' }, {}] });
  });

  it('leaves large data to the full budget', async () => {
    const data = { certificates: [], ocspResponses: [], crls: [Buffer.alloc(2 ** 21)] };
    const file = onePagePdf();
    expect(() => appendValidationData(file, { quick: true }, data)).toThrow(BudgetExceeded);
    expect(await storeOf(Buffer.concat([file, appendValidationData(file, {}, data)]))).toEqual([
      0, 0, 1,
    ]);
  });
});

describe('CAdES at level LT', () => {
  const content = Buffer.from('The content.');

  async function signAtT({ key, timestamp }: Parties) {
    const digest = createHash('sha256').update(content).digest();
    const cms = await createCmsBuilder(key.chain).build(
      digest,
      signWithKey(key.privateKey),
      new Date(),
    );
    return addSignatureTimestamp(cms, timestamp);
  }

  it('holds OCSP answers, CRLs and certificates where OpenSSL finds them, each once', async () => {
    const T = await signAtT(real);
    const data = await collectValidationData(T, real.sources);
    const cms = addValidationData(T, data);
    expect(await opensslVerifiesCms(cms, content, ca.rootPem)).toBe(true);
    expect(addValidationData(cms, data)).toEqual(cms);
    const printed = (await openssl('cms -cmsout -print -inform DER -in cms', { cms })).toString();
    expect(printed).toMatch(/d\.signedData: \s+version: 5/);
    const count = (pattern: RegExp) => printed.match(pattern)?.length;
    expect([/d\.certificate:/g, /\(1\.3\.6\.1\.5\.5\.7\.16\.2\)/g, /d\.crl:/g].map(count)).toEqual([
      7, 3, 1,
    ]);
  });

  it("passes OpenSSL's revocation check from its own data, as level T does not", async () => {
    const T = await signAtT(sandbox);
    const LT = addValidationData(T, await collectValidationData(T, sandbox.sources));
    const root = new X509Certificate(roots[1]!).toString();
    const verify = (cms: Buffer) =>
      opensslAccepts(
        'cms -verify -cades -crl_check -binary -inform DER -in cms -content content -out out ' +
          '-CAfile root -no-CApath -no-CAstore -purpose any',
        { cms, content, root },
      );
    expect([await verify(LT), await verify(T)]).toEqual([true, false]);
  });
});
