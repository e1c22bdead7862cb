import { createHash } from 'node:crypto';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Raising, raiseCades } from '#cades';
import { verifyDocument } from '#formats';
import {
  attribute,
  type CmsParts,
  collectValidationData,
  createCmsBuilder,
  der,
  importPem,
  joinCms,
  type KeyMaterial,
  oid,
  Oid,
  requestTimestamp,
  sequence,
  setOf,
  type SignatureLevel,
  signWithKey,
  splitCms,
  Tag,
  type TimestampFunction,
} from '#pki';
import { signInProcess, type SignOptions } from '../support/format-signer.js';
import { derOf, opensslSignCms } from '../support/openssl-cms.js';
import { certify, generateKey, type Holder, openssl } from '../support/openssl-pki.js';
import { httpSources, RevocationStandIn } from '../support/openssl-revocation.js';
import { opensslTimestampReply, TIMESTAMPING } from '../support/openssl-tsa.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { signPdf } from '../support/sign-pdf.js';

const content = Buffer.from('The price is 50,000.\n'.repeat(300));
const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest();

let ca: RevocationStandIn;
let root: Holder;
let ann: Holder;
let bob: Holder;
/** Its certificate names revocation sources. */
let carol: Holder;
let key: KeyMaterial;
let timestamp: TimestampFunction;

beforeAll(async () => {
  ca = await RevocationStandIn.start();
  const issue = async (subject: string, extensions: string, issuer?: Holder) =>
    certify({ key: await generateKey('ec'), subject, extensions, days: 90, issuer });
  root = await issue('/CN=Root', 'basicConstraints=critical,CA:true\nkeyUsage=keyCertSign');
  ann = await issue('/CN=Ann', 'keyUsage=digitalSignature', root);
  bob = await issue('/CN=Bob', 'keyUsage=digitalSignature', root);
  const signer = await ca.issue();
  carol = { key: signer.privateKeyPem, certificate: signer.certificatePem };
  key = await importPem(signer.privateKeyPem, signer.chainPem, new Date());
  const tsa = await ca.issue({ extensions: TIMESTAMPING, sources: ['crl'] });
  timestamp = (digest) => requestTimestamp(digest, (it) => opensslTimestampReply(tsa, it));
});
afterAll(() => ca.stop());

/** Offline. */
async function verify(
  document: Buffer,
  { name = 'a.txt.p7m', signature = undefined as Buffer | undefined } = {},
) {
  const trustedRoots = [derOf(root.certificate), derOf(ca.rootPem)];
  const report = await verifyDocument(
    { document, name, signature },
    { trustedRoots, now: new Date(), includeContent: true },
  );
  const codes = report.signatures.flatMap(({ reasons }) => reasons.map(({ code }) => code));
  return { ...report, codes, levels: report.signatures.map(({ level }) => level) };
}

const envelop = (data: Buffer, signers: Holder[], options = '') =>
  opensslSignCms(data, signers, { options: `-nodetach ${options}` });

function changed(cms: Buffer, change: (parts: CmsParts) => unknown): Buffer {
  const parts = splitCms(cms);
  change(parts);
  return joinCms(parts);
}

function raising(level: SignatureLevel): Raising {
  return {
    level,
    timestamp,
    signatureData: (token) => collectValidationData({ chain: key.chain, token }, httpSources),
    timestampData: (token, known) => collectValidationData(token, httpSources, known),
  };
}

describe('a .p7m from OpenSSL', () => {
  it.each(['-cades', '-stream', '-noattr', '-outform PEM', '-md sha512 -keyid'])(
    'is valid and gives its content: %s',
    async (options) => {
      expect(await verify(await envelop(content, [ann], options))).toMatchObject({
        verdict: 'VALID',
        signatures: [
          {
            format: 'cades',
            signedData: [{ name: 'a.txt', sha256: sha256(content).toString('hex') }],
          },
        ],
        contents: [{ name: 'a.txt', content }],
      });
    },
  );

  it('is read in base64, with any line ends and padding', async () => {
    const text = (await envelop(content, [ann], '-stream')).toString('base64');
    for (const file of [text, `\ufeff${text.replace(/.{1,76}/g, '$&\r\n')}\0\0`]) {
      expect((await verify(Buffer.from(file))).verdict).toBe('VALID');
    }
  });

  it('has an entry for each parallel and nested signer, and gives the innermost content', async () => {
    const nested = await envelop(await envelop(content, [ann, bob], '-outform PEM'), [bob]);
    const report = await verify(nested, { name: 'a.txt.p7m.P7M' });
    expect(report).toMatchObject({ verdict: 'VALID', contents: [{ name: 'a.txt', content }] });
    expect(report.signatures.map((it) => it.signedData[0]!.name)).toEqual([
      'a.txt',
      'a.txt',
      'a.txt.p7m',
    ]);
  });

  it('has the signatures of a PDF inside it judged too', async () => {
    const signer = await importPem(ann.key, ann.certificate + root.certificate, new Date());
    const options = { signingTime: new Date(), quick: false };
    const unsigned = samplePdf();
    const tail = await signPdf(
      unsigned,
      options,
      createCmsBuilder(signer.chain),
      signWithKey(signer.privateKey),
    );
    const pdf = Buffer.concat([unsigned, tail]);
    expect(await verify(await envelop(pdf, [bob]))).toMatchObject({
      verdict: 'VALID',
      signatures: [{ format: 'pades' }, { format: 'cades' }],
      contents: [{ content: pdf }],
    });
    pdf[12]! ^= 1;
    const { signatures } = await verify(await envelop(pdf, [bob]));
    expect(signatures.map(({ verdict }) => verdict)).toEqual(['INVALID', 'VALID']);
  });

  it('is invalid if a sound envelope holds a forged one', async () => {
    const forged = await envelop(content, [ann]);
    forged.write('9', forged.indexOf('50,000'));
    expect(await verify(forged)).toMatchObject({ codes: ['content-changed'], contents: [] });
    expect((await verify(await envelop(forged, [bob]))).verdict).toBe('INVALID');
  });

  it('is not opened past 16 envelopes', async () => {
    let file: Buffer = content;
    for (let depth = 0; depth < 17; depth++) file = await envelop(file, [ann]);
    expect((await verify(file)).codes).toEqual(['signature-too-complex']);
  });

  it.each(['', '-outform PEM'])('is not valid with anything appended %s', async (options) => {
    const file = Buffer.concat([await envelop(samplePdf(), [ann], options), samplePdf()]);
    expect(await verify(file)).toMatchObject({
      verdict: 'INDETERMINATE',
      codes: ['content-unsigned'],
    });
  });

  it('says what is wrong with one that is detached, cut short or has no signer', async () => {
    expect((await verify(await opensslSignCms(content, [ann]))).codes).toEqual(['content-missing']);
    expect((await verify((await envelop(samplePdf(), [ann])).subarray(0, -9))).codes).toEqual([
      'signature-malformed',
    ]);
    const bundle = await openssl('crl2pkcs7 -nocrl -certfile pem -outform DER', {
      pem: ann.certificate,
    });
    expect(await verify(bundle)).toMatchObject({ verdict: 'UNSIGNED', contents: [] });
  });

  it.each(['-cades', '-stream'])(
    'is never valid for other content, whichever byte changes: %s',
    async (options) => {
      const original = Buffer.from('The price is 50,000. '.repeat(20));
      const file = await envelop(original, [ann], options);
      const start = file.indexOf(original);
      const edit = fc.tuple(fc.nat(file.length - 1), fc.integer({ min: 1, max: 255 }));
      await fc.assert(
        fc.asyncProperty(edit, async ([at, mask]) => {
          const mutated = Buffer.from(file);
          mutated[at]! ^= mask;
          // With its first bytes changed, it is no longer a CMS.
          const report = await verify(mutated).catch(
            (error) => void expect(error.name).toBe('PdfRejected'),
          );
          if (report?.verdict !== 'VALID') return;
          expect(at < start || at >= start + original.length).toBe(true);
          expect(report.contents![0]!.content.equals(original)).toBe(true);
        }),
        { seed: 19, numRuns: 250 },
      );
    },
  );

  it('checks a countersignature against the value that it is attached to', async () => {
    const file = await envelop(content, [ann]);
    const countersigned = async (value: Buffer, options: string) => {
      const counter = splitCms(await opensslSignCms(value, [bob], { options }));
      return changed(file, (parts) => {
        parts.certificates.push(...counter.certificates);
        parts.unsignedAttributes.push(
          attribute(oid(Oid.countersignature), sequence(...counter.signer)),
        );
      });
    };
    const value = splitCms(file).signer.at(-1)!.subarray(2);
    expect((await verify(await countersigned(value, '-noattr'))).signatures).toMatchObject([
      { kind: 'signature', verdict: 'VALID' },
      { kind: 'countersignature', verdict: 'VALID', signer: { subject: 'CN=Bob' } },
    ]);
    expect((await verify(await countersigned(content, '-noattr'))).verdict).toBe('INVALID');
    // A signature over a file with the same bytes is not a countersignature.
    expect((await verify(await countersigned(value, '-cades'))).verdict).toBe('INVALID');
  });
});

const sign = async (file: Buffer, options: Partial<SignOptions> = {}) =>
  signInProcess(
    file,
    { format: 'cades', packaging: 'enveloping', ...options },
    { key, timestamp, sources: httpSources },
  );

/** The content, if OpenSSL accepts every signer. */
const opensslOpens = (cms: Buffer, options = '-cades') =>
  openssl(
    `cms -verify ${options} -binary -inform DER -in cms -out out -CAfile roots -no-CApath -no-CAstore -purpose any`,
    { cms, roots: root.certificate + ca.rootPem },
  );

describe('signing a .p7m', () => {
  it.each(['B', 'T', 'LT', 'LTA'] as const)('passes OpenSSL at level %s', async (level) => {
    const file = await sign(content, { level, quick: true });
    expect((await opensslOpens(file)).equals(content)).toBe(true);
    expect(await verify(file)).toMatchObject({
      levels: [level],
      codes: level.startsWith('L') ? [] : expect.not.arrayContaining(['timestamp-broken']),
    });
  });

  it.each(['-stream', '-outform PEM'])(
    'adds a signer, and keeps the earlier ones valid: %s',
    async (options) => {
      const twice = await sign(await envelop(content, [ann], `-cades ${options}`), {
        level: 'LTA',
      });
      const thrice = await sign(twice, { level: 'LTA', digestAlgorithm: 'SHA-512' });
      expect((await opensslOpens(thrice)).equals(content)).toBe(true);
      expect(await verify(thrice)).toMatchObject({ codes: [], levels: ['B', 'LTA', 'LTA'] });
    },
  );

  it('encloses one whose list of digest algorithms is damaged', async () => {
    const damaged = changed(
      await envelop(content, [ann]),
      ({ head }) => (head[1] = setOf([sequence()])),
    );
    expect(await opensslOpens(await sign(damaged))).toEqual(damaged);
  });

  it('refuses a signature that cannot take another', async () => {
    const file = await envelop(content, [ann]);
    for (const [input, reason] of [
      [await opensslSignCms(content, [ann]), 'changes-forbidden'],
      [Buffer.concat([file, content]), 'changes-forbidden'],
      [file.subarray(0, -9), 'damaged'],
    ] as const) {
      await expect(sign(input)).rejects.toMatchObject({ reason });
    }
  });
});

it('judges inner signatures at the time that a valid envelope proves', async () => {
  const key = await generateKey('ec');
  const shortLived = await certify({
    key,
    subject: '/CN=Dan',
    extensions: 'keyUsage=digitalSignature',
    days: 1,
    issuer: root,
  });
  const inner = await envelop(content, [shortLived]);
  const outer = await raiseCades(
    await opensslSignCms(inner, [carol], {
      options: '-nodetach -cades',
      issuers: [ca.authorities.intermediate],
    }),
    raising('LT'),
  );
  const now = new Date(Date.now() + 2 * 86_400_000);
  const later = async (document: Buffer) => {
    const trustedRoots = [derOf(root.certificate), derOf(ca.rootPem)];
    return (await verifyDocument({ document }, { trustedRoots, now })).signatures;
  };
  const [ofInner, ofOuter] = await later(outer);
  expect(ofInner).toMatchObject({
    verdict: 'VALID',
    level: 'B',
    validationTime: ofOuter!.provenTime,
  });

  const stranger = await certify({
    key,
    subject: '/CN=Eve',
    extensions: 'keyUsage=digitalSignature',
    days: 90,
  });
  const untrusted = await raiseCades(await envelop(inner, [stranger]), raising('T'));
  const withData = changed(untrusted, (parts) =>
    parts.revocations.push(...splitCms(outer).revocations),
  );
  expect(await later(withData)).toMatchObject([
    { reasons: [{ code: 'certificate-expired' }] },
    { provenTime: expect.any(String) },
  ]);
});

it('checks a content timestamp against the content', async () => {
  const stampedOver = async (data: Buffer) => {
    const { token } = await timestamp(sha256(data));
    const { toBeSigned, withValue } = createCmsBuilder(key.chain).prepare(
      sha256(content),
      new Date(),
      [attribute(oid(Oid.contentTimestamp), token)],
    );
    return verify(content, { signature: withValue(await signWithKey(key.privateKey)(toBeSigned)) });
  };
  const matching = await stampedOver(content);
  expect(matching.signatures).toMatchObject([{ intact: true, level: 'B', provenTime: null }]);
  expect(matching.codes).not.toContain('timestamp-broken');
  expect((await stampedOver(Buffer.from('other'))).codes).toContain('timestamp-broken');
});

describe('archive timestamps', () => {
  let LT: Buffer;
  let LTA: Buffer;
  beforeAll(async () => {
    const B = await opensslSignCms(content, [carol], {
      options: '-nodetach -cades -stream',
      issuers: [ca.authorities.intermediate],
    });
    LT = await raiseCades(B, raising('LT'));
    LTA = await raiseCades(LT, raising('LTA'));
  });
  const isOfType = (type: string) => (member: Buffer) => member.subarray(0, 20).includes(oid(type));

  it('make a signature LTA, and can be renewed', async () => {
    const renewed = await raiseCades(LTA, raising('LTA'));
    expect(splitCms(renewed).unsignedAttributes).toHaveLength(3);
    expect(await verify(LT)).toMatchObject({ codes: [], levels: ['LT'] });
    for (const file of [LTA, renewed])
      expect(await verify(file)).toMatchObject({ codes: [], levels: ['LTA'] });
  });

  it('are broken once a part that they list is gone', async () => {
    for (const change of [
      (parts: CmsParts) => parts.revocations.splice(0),
      (parts: CmsParts) =>
        parts.unsignedAttributes.splice(
          parts.unsignedAttributes.findIndex(isOfType(Oid.signatureTimestamp)),
          1,
        ),
    ]) {
      expect((await verify(changed(LTA, change))).codes).toContain('timestamp-broken');
    }
  });

  it('do not count for validation data that came after them', async () => {
    const nothing = () => Promise.resolve({ certificates: [], crls: [], ocspResponses: [] });
    const early = await raiseCades(
      changed(LT, (parts) => parts.revocations.splice(0)),
      { ...raising('LTA'), signatureData: nothing, timestampData: nothing },
    );
    const late = changed(early, (parts) => parts.revocations.push(...splitCms(LT).revocations));
    expect((await verify(late)).levels).toEqual(['LT']);
  });

  it.each([
    ['with', (attributes: Buffer[]) => [setOf(attributes, Tag.context1)]],
    ['without', (attributes: Buffer[]) => attributes],
  ])('of version 2 cover the whole, %s the header of the attributes', async (_, encode) => {
    const { head, certificates, revocations, signer, unsignedAttributes } = splitCms(LT);
    const sets = [der(Tag.context0, ...certificates), der(Tag.context1, ...revocations)];
    const { token } = await timestamp(
      sha256(Buffer.concat([head[2]!, ...sets, ...signer, ...encode(unsignedAttributes)])),
    );
    const file = changed(LT, (parts) =>
      parts.unsignedAttributes.push(attribute(oid(Oid.archiveTimestampV2), token)),
    );
    expect(await verify(file)).toMatchObject({ codes: [], levels: ['LTA'] });
    expect(await verify(await sign(file, { level: 'LT' }))).toMatchObject({
      codes: [],
      levels: ['LTA', 'LT'],
    });
    const added = changed(file, (parts) => parts.certificates.push(derOf(ann.certificate)));
    expect(await verify(added)).toMatchObject({ codes: ['timestamp-broken'], levels: ['LT'] });
  });
});
