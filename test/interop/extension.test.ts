import { createHash } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { addValidationData } from '#cades';
import { verifyDocument } from '#formats';
import {
  answerTimestampRequest,
  createSandboxAuthority,
  importPem,
  issueSandboxTimestampAuthority,
  requestTimestamp,
  sandboxCrlFor,
  type ValidationSources,
} from '#pki';
import { corpus } from '../support/corpus.js';
import { formatCorpus } from '../support/format-corpus.js';
import { extendInProcess, type ExtensionParties } from '../support/format-extender.js';
import { type Parties, signInProcess, type SignOptions } from '../support/format-signer.js';
import { derOf, opensslSignCms } from '../support/openssl-cms.js';
import {
  certify,
  generateKey,
  type Holder,
  openssl,
  type TestIdentity,
} from '../support/openssl-pki.js';
import { httpSources, RevocationStandIn } from '../support/openssl-revocation.js';
import { opensslTimestampReply, TIMESTAMPING } from '../support/openssl-tsa.js';
import { pdfsig } from '../support/pdf-validators.js';
import { rawZip } from '../support/raw-zip.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { xmlsecVerify } from '../support/xml-validators.js';

type Level = 'T' | 'LT' | 'LTA';

const content = Buffer.from('The price is 50,000.\n');
const XML = Buffer.from(
  '<?xml version="1.0" encoding="ISO-8859-1"?>\r\n<order  id=\'7\'><item>caf\xe9</item></order>\r\n',
  'latin1',
);
const NO_SOURCES: ValidationSources = { fetch: () => expect.unreachable('Nothing is fetched.') };

let ca: RevocationStandIn;
let ann: TestIdentity;
let bob: TestIdentity;
let parties: ExtensionParties;
let authorityRoot: Buffer;
let timestamps = 0;

beforeAll(async () => {
  ca = await RevocationStandIn.start();
  [ann, bob] = [await ca.issue({ commonName: 'Ann' }), await ca.issue({ commonName: 'Bob' })];
  const sandbox = await createSandboxAuthority();
  const key = await issueSandboxTimestampAuthority(sandbox);
  authorityRoot = sandbox.certificate;
  const localCrl = (it: Buffer, asOf?: Date) => Promise.resolve(sandboxCrlFor(sandbox, it, asOf));
  parties = {
    timestamp(digest) {
      timestamps++;
      return requestTimestamp(digest, async (query) => answerTimestampRequest(key, query));
    },
    ownSources: { ...NO_SOURCES, localCrl },
    sources: { ...httpSources, localCrl },
    trustedRoots: [derOf(ca.rootPem), authorityRoot],
  };
});
afterAll(() => ca.stop());

const holderOf = (it: TestIdentity) => ({ key: it.privateKeyPem, certificate: it.certificatePem });
const extend = (file: Buffer, level: Level, more: object = {}, given: object = {}) =>
  extendInProcess(file, { level, ...more }, { ...parties, ...given });

async function sign(file: Buffer, options: SignOptions, { privateKeyPem, chainPem } = ann) {
  const key = await importPem(privateKeyPem, chainPem, new Date());
  const result = await signInProcess(file, options, { ...parties, key } satisfies Parties);
  return options.format === 'pades' ? Buffer.concat([file, result]) : result;
}

/** Nothing is fetched, so a verdict of VALID shows that the file has all its data. */
async function entriesOf(document: Buffer, more: object = {}) {
  const context = { trustedRoots: parties.trustedRoots, now: new Date() };
  return (await verifyDocument({ document, ...more }, context)).signatures;
}

async function levelsOf(document: Buffer, more?: object) {
  const signatures = (await entriesOf(document, more)).filter(({ kind }) => kind === 'signature');
  return signatures.map(({ level, verdict }) => (level === 'T' ? level : `${level} ${verdict}`));
}

/** The file at T, LT and LTA, and renewed, each made from the one before. */
async function stepsFrom(basic: Buffer, signers: number) {
  const files = [basic];
  for (const level of ['T', 'LT', 'LTA', 'LTA'] as const) {
    const file = await extend(files.at(-1)!, level);
    expect(file.length).toBeGreaterThan(files.at(-1)!.length);
    expect(await levelsOf(file)).toEqual(
      Array(signers).fill(level === 'T' ? 'T' : `${level} VALID`),
    );
    files.push(file);
  }
  return files;
}

const refusal = (reason: string) => ({ reason });

describe('a PDF', () => {
  it('has all its signatures raised, also under a certification', async () => {
    const once = await sign(samplePdf(), { format: 'pades', certify: 'form-filling', level: 'T' });
    const renewed = (await stepsFrom(await sign(once, { format: 'pades' }, bob), 2)).at(-1)!;
    const kinds = (await entriesOf(renewed)).map(({ kind }) => kind);
    expect(kinds.filter((kind) => kind === 'document-timestamp')).toHaveLength(3);
    expect((await pdfsig(renewed)).slice(0, 2)).toMatchObject([{ valid: true }, { valid: true }]);
  });

  it('that allows no changes reaches LTA in one step', async () => {
    const certified = await sign(samplePdf(), { format: 'pades', certify: 'no-changes' });
    expect(await levelsOf(await extend(certified, 'LTA'))).toEqual(['LTA VALID']);
  });
});

describe('a CMS', () => {
  const enveloping = (data: Buffer, signers: TestIdentity[], options = '') =>
    opensslSignCms(data, signers.map(holderOf), {
      issuers: [ca.authorities.intermediate],
      options: `-cades -nodetach ${options}`,
    });
  const opened = (cms: Buffer) =>
    openssl('cms -verify -binary -inform DER -in cms -out out -CAfile root -purpose any', {
      cms,
      root: ca.rootPem,
    });

  it('in BER and base64 has its parallel signers raised', async () => {
    const ber = await enveloping(content, [ann, bob], '-stream');
    const files = await stepsFrom(ber, 2);
    expect(await opened(files.at(-1)!)).toEqual(content);
    const fromText = await extend(Buffer.from(ber.toString('base64')), 'LTA');
    expect(await levelsOf(fromText)).toEqual(['LTA VALID', 'LTA VALID']);
  });

  it('inside another is content, and stays as it is', async () => {
    const inner = await enveloping(content, [ann]);
    expect(await opened(await extend(await enveloping(inner, [bob]), 'LT'))).toEqual(inner);
  });
});

it('raises each signature of an XML file, and keeps every other byte', async () => {
  const basic = await sign(await sign(XML, { format: 'xades' }), { format: 'xades' }, bob);
  const renewed = (await stepsFrom(basic, 2)).at(-1)!;
  const added = /<xades:UnsignedProperties[^]*?<\/xades:UnsignedProperties>/g;
  expect(renewed.toString('latin1').replace(added, '')).toBe(basic.toString('latin1'));
  for (const position of [1, 2]) await xmlsecVerify(renewed, ca.rootPem, { position });
});

it.each([
  { format: 'jades' },
  { format: 'asice' },
  { format: 'asics', signatureFormat: 'cades' },
] as const)('takes $format through the same checks', async (options) => {
  const archived = await extend(await sign(content, { ...options, name: 'a.txt' }), 'LTA');
  expect(await levelsOf(await extend(archived, 'LTA'))).toEqual(['LTA VALID']);
});

it.each(['cades', 'xades'] as const)('raises a detached %s signature', async (format) => {
  const basic = await sign(content, { format, packaging: 'detached' });
  const signature = await extend(content, 'LTA', { signature: basic });
  expect(await levelsOf(content, { signature })).toEqual(['LTA VALID']);
  await expect(extend(basic, 'T')).rejects.toMatchObject(refusal('content-missing'));
  await expect(extend(XML, 'T', { signature: basic })).rejects.toMatchObject(
    refusal('signature-broken'),
  );
});

it.each(['pades', 'xades', 'cades'] as const)('never lowers a level of %s', async (format) => {
  const packaging = format === 'cades' ? 'enveloping' : undefined;
  const file = await sign(format === 'pades' ? samplePdf() : XML, {
    format,
    packaging,
    level: 'LTA',
  });
  const bought = timestamps;
  for (const level of ['T', 'LT'] as const)
    expect((await extend(file, level)).equals(file)).toBe(true);
  expect(timestamps).toBe(bought);
});

it('renews a container that has only a timestamp', async () => {
  const { token } = await parties.timestamp(createHash('sha256').update(content).digest());
  const stamped = rawZip([
    { name: 'mimetype', content: Buffer.from('application/vnd.etsi.asic-s+zip') },
    { name: 'a.txt', content },
    { name: 'META-INF/timestamp.tst', content: token },
  ]);
  expect(await entriesOf(await extend(stamped, 'LTA'))).toMatchObject(
    Array(2).fill({ kind: 'document-timestamp', intact: true }),
  );
  await expect(extend(stamped, 'LT')).rejects.toMatchObject(refusal('unsigned'));
});

it.each(['xades', 'jades', 'asice'] as const)(
  'verifies %s in base64, and says to decode it',
  async (format) => {
    const text = (await sign(XML, { format })).toString('base64').replace(/.{64}/g, '$&\r\n');
    for (const wrapped of [text, `-----BEGIN DATA-----\n${text}\n-----END DATA-----\n`]) {
      expect(await entriesOf(Buffer.from(wrapped))).toMatchObject([{ format, intact: true }]);
    }
    await expect(entriesOf(Buffer.from(`${text}<unsigned/>`))).rejects.toMatchObject(
      refusal('not-a-pdf'),
    );
    await expect(extend(Buffer.from(text), 'T')).rejects.toMatchObject(
      refusal('signature-unsupported'),
    );
  },
);

it('refuses a file that is unsigned or broken, and buys no timestamp', async () => {
  const signed = await sign(XML, { format: 'xades' });
  const bought = timestamps;
  for (const file of [samplePdf(), XML, content]) {
    await expect(extend(file, 'T')).rejects.toMatchObject(refusal('unsigned'));
  }
  const changed = Buffer.from(signed.toString('latin1').replace("id='7'", "id='8'"), 'latin1');
  await expect(extend(changed, 'T')).rejects.toMatchObject(refusal('signature-broken'));
  expect(timestamps).toBe(bought);
});

describe('revocation data', () => {
  const options = { format: 'cades', packaging: 'enveloping' } as const;

  it('is not fetched for a signer that the workspace does not trust', async () => {
    const [basic, archived] = [
      await sign(content, options),
      await sign(content, { ...options, level: 'LTA' }),
    ];
    const distrust = { trustedRoots: [] };
    const asked = ca.requests.length;
    await expect(extend(basic, 'LT', {}, distrust)).rejects.toMatchObject(
      refusal('chain-untrusted'),
    );
    expect(await levelsOf(await extend(basic, 'T', {}, distrust))).toEqual(['T']);
    expect(await levelsOf(await extend(archived, 'LTA', {}, distrust))).toEqual(['LTA VALID']);
    expect(ca.requests).toHaveLength(asked);
  });

  it('is not fetched for a certificate that a trusted signer has issued', async () => {
    const issued = await certify({
      key: await generateKey('ec'),
      subject: '/CN=Issued by Ann',
      extensions: `keyUsage=digitalSignature\ncrlDistributionPoints=URI:${ca.url}/chosen`,
      days: 1,
      issuer: holderOf(ann),
    });
    const issuers = [holderOf(ann), ca.authorities.intermediate];
    const cms = await opensslSignCms(content, [issued], { issuers, options: '-nodetach' });
    await expect(extend(cms, 'LT')).rejects.toMatchObject(refusal('chain-invalid'));
    expect(ca.requests).not.toContain('/chosen');
  });

  it('that an untrusted earlier timestamp lacks keeps the level from being claimed', async () => {
    const stamped = await sign(content, { ...options, level: 'T' });
    const tsa = await ca.issue({ extensions: TIMESTAMPING });
    const timestamp = (digest: Buffer) =>
      requestTimestamp(digest, (it) => opensslTimestampReply(tsa, it));
    const foreign = await extend(await sign(content, options), 'T', {}, { timestamp });
    const onlyAnn = { trustedRoots: [derOf(ann.certificatePem), authorityRoot] };
    expect(await levelsOf(await extend(foreign, 'LT'))).toEqual(['LT VALID']);
    expect(await levelsOf(await extend(stamped, 'LT', {}, onlyAnn))).toEqual(['LT VALID']);
    await expect(extend(foreign, 'LT', {}, onlyAnn)).rejects.toMatchObject(
      refusal('chain-untrusted'),
    );
  });

  it('about the signer alone makes level LT only where no root says what else is needed', async () => {
    const stamped = await sign(content, { ...options, level: 'T' });
    const distrusted = async (document: Buffer) =>
      (await verifyDocument({ document }, { trustedRoots: [], now: new Date() })).signatures;
    const withCrlOf = async (issuer: string) => {
      const crl = await (await fetch(`${ca.url}/${issuer}/crl`)).arrayBuffer();
      const data = { certificates: [], ocspResponses: [], crls: [Buffer.from(crl)] };
      return addValidationData(stamped, data);
    };
    const partial = await withCrlOf('intermediate');
    expect(await distrusted(partial)).toMatchObject([{ level: 'LT', verdict: 'INDETERMINATE' }]);
    expect(await distrusted(await withCrlOf('root'))).toMatchObject([{ level: 'T' }]);
    expect(await levelsOf(partial)).toEqual(['T']);
    expect(await levelsOf(await extend(partial, 'LT'))).toEqual(['LT VALID']);
    const archived = await extend(partial, 'LTA', {}, { trustedRoots: [], sources: NO_SOURCES });
    expect(await distrusted(archived)).toMatchObject([{ level: 'LTA' }]);
  });

  it("counts an OCSP answer whose responder's certificate is elsewhere in the file", async () => {
    const stamped = await sign(content, { ...options, level: 'T' });
    const request = await openssl('ocsp -no_nonce -issuer issuer -cert ann -reqout out', {
      issuer: ca.authorities.intermediate.certificate,
      ann: ann.certificatePem,
    });
    const crls = [await ca.crl({ issuer: ca.authorities.root })];
    const verdictsWith = async (signer: Holder, flags: string, ...enclosed: Holder[]) => {
      const answering = { signer, options: `-ndays 1 -resp_no_certs ${flags}`.trim() };
      const ocspResponses = [await ca.ocspAnswer(request, answering)];
      const certificates = enclosed.map((it) => derOf(it.certificate));
      const file = addValidationData(stamped, { certificates, ocspResponses, crls });
      return (await entriesOf(file)).map(({ verdict }) => verdict);
    };
    const responder = await ca.issueResponder();
    expect(await verdictsWith(responder, '', responder)).toEqual(['VALID']);
    expect(await verdictsWith(responder, '-resp_key_id', responder)).toEqual(['VALID']);
    expect(await verdictsWith(responder, '')).toEqual(['INDETERMINATE']);
    expect(await verdictsWith(holderOf(bob), '', holderOf(bob))).toEqual(['INDETERMINATE']);
  });

  it('is not added for a signer if the timestamp would stay without', async () => {
    const other = await RevocationStandIn.start();
    onTestFinished(() => other.stop());
    const tsa = await other.issue({ extensions: TIMESTAMPING });
    const timestamp = (digest: Buffer) =>
      requestTimestamp(digest, (it) => opensslTimestampReply(tsa, it));
    const stamped = await extend(await sign(content, options), 'T', {}, { timestamp });
    await expect(extend(stamped, 'LT')).rejects.toMatchObject(refusal('chain-untrusted'));
  });

  it('refuses a signer who was revoked before the timestamp, and not one revoked after', async () => {
    const carol = await ca.issue();
    const [basic, stamped] = [
      await sign(content, options, carol),
      await sign(content, { ...options, level: 'T' }, carol),
    ];
    ca.revoke(carol.certificatePem);
    await expect(extend(basic, 'LT')).rejects.toMatchObject(refusal('certificate-revoked'));
    ca.revokedInDays = 5 / 86_400;
    const [entry] = await entriesOf(await extend(stamped, 'LT'));
    expect(entry).toMatchObject({ level: 'LT', reasons: [{ code: 'revoked-after-signing' }] });
  });
});

/** Why a public file with intact signatures cannot reach level T. */
const REFUSED: Record<string, string> = { 'signed/dss-X-AT-1.xml': 'changes-forbidden' };

/** Its label counts the properties, but it has no status for its signer. */
const BELOW_ITS_LABEL = 'signed/dss-X-UK_ELD-4.xml';

it.each(
  (['xades', 'cades', 'jades', 'asic'] as const).flatMap(formatCorpus).filter((it) => it.intact),
)('finds the levels of $file without its roots', async ({ file, read, traits }) => {
  const { signatures } = await verifyDocument(
    { document: read() },
    { trustedRoots: [], now: new Date() },
  );
  const found = signatures
    .filter(({ kind }) => kind === 'signature')
    .map(({ level }) => `level-${level}`);
  const labelled =
    file === BELOW_ITS_LABEL ? ['level-T'] : traits.filter((it) => it.startsWith('level-'));
  expect(new Set(found)).toEqual(new Set(labelled));
});

const PUBLIC = [
  ...corpus
    .filter(({ verify }) => /^(intact|invalid)/.test(verify))
    .map((it) => ({ ...it, intact: it.verify !== 'invalid' })),
  ...(['xades', 'cades', 'jades', 'asic'] as const).flatMap(formatCorpus),
];

it.each(PUBLIC)('extends the public file $file, and fetches nothing', async (given) => {
  const { file, intact, read } = given;
  const subject = { password: 'password' in given ? given.password : undefined };
  const offline = { trustedRoots: [], sources: NO_SOURCES };
  const attempt = (level: Level) => extend(read(), level, subject, offline);
  const reason = intact ? REFUSED[file] : 'signature-broken';
  if (reason) return expect(attempt('T')).rejects.toMatchObject(refusal(reason));

  const signaturesOf = async (document: Buffer) =>
    (await entriesOf(document, subject)).filter(({ kind }) => kind === 'signature');
  const before = await signaturesOf(read());
  const level = before.every((it) => it.level?.startsWith('LT')) ? 'LTA' : 'T';
  const extended = await attempt(level);
  const after = await signaturesOf(extended);
  expect(after.map((it) => it.intact)).toEqual(before.map(() => true));
  expect(after.at(-1)!.level).toMatch(level === 'T' ? /T/ : /LTA/);
  if (level === 'LTA') expect(extended.length).toBeGreaterThan(read().length);
  if (!file.endsWith('.pdf')) return;
  const verdictsOf = async (pdf: Buffer) =>
    (await pdfsig(pdf, subject.password)).map(({ validation }) => validation);
  const was = await verdictsOf(read());
  expect((await verdictsOf(extended)).slice(0, was.length)).toEqual(was);
});
