import { execFileSync } from 'node:child_process';
import { createHash, generateKeyPairSync, sign as signBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { isRejection, verifyDocument } from '#formats';
import { jades } from '#jades';
import {
  algorithmsOfKey,
  collectValidationData,
  importPem,
  type KeyMaterial,
  requestTimestamp,
  type TimestampFunction,
} from '#pki';
import { accessTo, signInProcess, type SignOptions } from '../support/format-signer.js';
import { derOf } from '../support/openssl-cms.js';
import { certify, generateKey, type Holder } from '../support/openssl-pki.js';
import { httpSources, RevocationStandIn } from '../support/openssl-revocation.js';
import { opensslTimestampReply, TIMESTAMPING } from '../support/openssl-tsa.js';

const content = Buffer.from('{"price":50000,"signature":"Zoë"}');
const digest = (bytes: Buffer | string, hash = 'sha256') => createHash(hash).update(bytes).digest();
const encoded = (value: unknown) => Buffer.from(JSON.stringify(value)).toString('base64url');
const fileOf = (value: unknown) => Buffer.from(JSON.stringify(value));
const parsed = (file: Buffer) => JSON.parse(file.toString());
const headerIn = (file: Buffer) =>
  parsed(Buffer.from(parsed(file).signatures[0].protected, 'base64url'));

let ca: RevocationStandIn;
let root: Holder;
let ann: Holder;
/** Its certificate names revocation sources. */
let key: KeyMaterial;
let timestamp: TimestampFunction;
let LTA: Buffer;

const issue = (pem: string) =>
  certify({
    key: pem,
    subject: '/CN=Ann',
    extensions: 'keyUsage=digitalSignature',
    days: 90,
    issuer: root,
  });
const pemOf = ({ privateKey }: { privateKey: KeyMaterial['privateKey'] }) =>
  privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
const onCurve = (namedCurve: string) => pemOf(generateKeyPairSync('ec', { namedCurve }));
const keyOf = async (pem: string) => importPem(pem, (await issue(pem)).certificate, new Date());

beforeAll(async () => {
  ca = await RevocationStandIn.start();
  const extensions = 'basicConstraints=critical,CA:true\nkeyUsage=keyCertSign';
  root = await certify({ key: await generateKey('ec'), subject: '/CN=Root', extensions, days: 90 });
  ann = await issue(await generateKey('ec'));
  const signer = await ca.issue();
  key = await importPem(signer.privateKeyPem, signer.chainPem, new Date());
  const tsa = await ca.issue({ extensions: TIMESTAMPING, sources: ['crl'] });
  timestamp = (it) => requestTimestamp(it, (request) => opensslTimestampReply(tsa, request));
  LTA = await sign(content, { level: 'LTA' });
});
afterAll(() => ca.stop());

const sign = async (file: Buffer, options: Partial<SignOptions> = {}, signer = key) =>
  signInProcess(
    file,
    { format: 'jades', ...options },
    { key: signer, timestamp, sources: httpSources },
  );

/** Offline. */
async function verify(document: Buffer, signature?: Buffer) {
  const trustedRoots = [derOf(root.certificate), derOf(ca.rootPem)];
  const report = await verifyDocument(
    { document, signature },
    { trustedRoots, now: new Date(), includeContent: true },
  );
  const codes = report.signatures.flatMap(({ reasons }) => reasons.map(({ code }) => code));
  return { ...report, codes, levels: report.signatures.map(({ level }) => level) };
}

/** A flattened JWS that owes nothing to the code under test. */
function handMade(header: object = {}, payload = content.toString('base64url'), signer = ann) {
  const x5c = [derOf(signer.certificate).toString('base64')];
  const all = { alg: 'ES256', x5c, ...header };
  const input = Buffer.from(`${encoded(all)}.${payload}`);
  const hash = all.alg === 'EdDSA' ? null : 'sha256';
  const value = signBytes(hash, input, { key: signer.key, dsaEncoding: 'ieee-p1363' });
  return { payload, protected: encoded(all), signature: value.toString('base64url') };
}

const container = async (stamped: string) => ({
  tstTokens: [{ val: (await timestamp(digest(stamped))).token.toString('base64') }],
});

function extend(file: Buffer, level: 'T' | 'LT' | 'LTA', signature?: Buffer) {
  return jades.fileExtension.extend({
    level,
    signature,
    packaging: jades.fileExtension.packagingOf({ document: file, signature }),
    document: accessTo(file),
    timestamp,
    signatureData: (token) => collectValidationData({ chain: key.chain, token }, httpSources),
    timestampData: (token, known) => collectValidationData(token, httpSources, known),
  });
}

describe('signing', () => {
  const made: Buffer[] = [];

  it.each(['B', 'T', 'LT', 'LTA'] as const)('reaches level %s', async (level) => {
    const file = level === 'LTA' ? LTA : await sign(content, { level, quick: true });
    const signature = await sign(content, { level, packaging: 'detached' });
    made.push(file, signature);
    expect((await verify(file)).contents).toEqual([{ name: null, content }]);
    for (const report of [await verify(file), await verify(content, signature)]) {
      expect(report).toMatchObject({
        levels: [level],
        codes: level.startsWith('L') ? [] : expect.not.arrayContaining(['timestamp-broken']),
        signatures: [{ signedData: [{ sha256: digest(content).toString('hex') }] }],
      });
    }
  });

  it('names each algorithm as JWS does', async () => {
    const rsa = await keyOf(await generateKey('rsa'));
    for (const [alg, signer, options] of [
      ['RS256', rsa, {}],
      ['PS384', rsa, { signatureScheme: 'pss', digestAlgorithm: 'SHA-384' }],
      ['ES384', await keyOf(onCurve('P-384')), {}],
      ['ES512', await keyOf(onCurve('P-521')), {}],
    ] as const) {
      const file = await sign(content, options, signer);
      made.push(file);
      expect([headerIn(file).alg, (await verify(file)).verdict]).toEqual([alg, 'VALID']);
    }
    const { privateKey, chain } = await keyOf(onCurve('brainpoolP256r1'));
    expect(() => jades.usableAlgorithms(algorithmsOfKey(privateKey), chain[0]!)).toThrow(
      /no algorithm/,
    );
  });

  it('states the policy, the commitment and the role', async () => {
    const hash = digest('policy');
    const url = 'https://example.com/policy';
    const file = await sign(content, {
      policy: { id: '2.999.1', hash: hash.toString('base64'), hashAlgorithm: 'SHA-256', url },
      commitment: 'proofOfApproval',
      signerRole: 'Direktør',
    });
    made.push(file);
    expect(headerIn(file)).toMatchObject({
      sigPId: {
        id: { id: 'urn:oid:2.999.1' },
        digVal: hash.toString('base64url'),
        sigPQuals: [{ spURI: url }],
      },
      srCms: [{ commId: { id: 'http://uri.etsi.org/01903/v1.2.2#ProofOfApproval' } }],
      srAts: { claimed: [{ qVals: ['Direktør'] }] },
    });
  });

  it('adds a signer to each serialization, and keeps the earlier ones valid', async () => {
    const compact = await sign(content, { serialization: 'compact' });
    const unencoded = fileOf(handMade({ b64: false, crit: ['b64'] }, content.toString()));
    made.push(compact, await sign(content, { serialization: 'compact', packaging: 'detached' }));
    for (const [earlier, level] of [
      [compact, 'B'],
      [unencoded, null],
      [LTA, 'LTA'],
    ] as const) {
      const file = await sign(earlier, { level: 'LTA' });
      made.push(file);
      expect(await verify(file)).toMatchObject({ levels: [level, 'LTA'], contents: [{ content }] });
    }
  });

  it('refuses a signature that cannot take another', async () => {
    for (const [file, options] of [
      [LTA, { serialization: 'compact' }],
      [await sign(content, { packaging: 'detached' }), {}],
      [fileOf({ ...handMade(), price: 1 }), {}],
    ] as const)
      await expect(sign(file, options)).rejects.toMatchObject({ reason: 'changes-forbidden' });
  });

  it('encloses any other file whole', async () => {
    for (const file of [
      LTA.subarray(0, -9),
      fileOf({ log: [handMade()] }),
      Buffer.alloc(100_001, 251),
    ])
      expect((await sign(file).then(parsed)).payload).toBe(file.toString('base64url'));
  });

  it.runIf(existsSync('/etc/debian_version'))('passes jwcrypto with all of these', () => {
    const forged = fileOf({ ...parsed(LTA), payload: 'e30' });
    const output = execFileSync(
      '/usr/bin/python3',
      [join(import.meta.dirname, '../support/jwcrypto-verify.py')],
      { input: JSON.stringify([forged, LTA, ...made].map(String)) },
    );
    const [refused, ...verdicts] = parsed(output);
    expect(refused).toEqual([expect.stringContaining('Invalid')]);
    expect(new Set(verdicts.flat())).toEqual(new Set(['valid']));
  });
});

describe('verifying', () => {
  const codesOf = async (jws: object, document?: Buffer) =>
    (await (document ? verify(document, fileOf(jws)) : verify(fileOf(jws)))).codes;
  const sigD = (mechanism: string, rest: object) => ({
    b64: false,
    crit: ['b64', 'sigD'],
    sigD: { mId: `http://uri.etsi.org/19182/${mechanism}`, ...rest },
  });

  it('checks EdDSA, and reads either claim of the time', async () => {
    const signer = await issue(pemOf(generateKeyPairSync('ed25519')));
    for (const time of [{ iat: 1e9 }, { sigT: '2001-09-09T01:46:40Z', crit: ['sigT'] }]) {
      const file = fileOf(handMade({ alg: 'EdDSA', ...time }, undefined, signer));
      expect((await verify(file)).signatures).toMatchObject([
        { verdict: 'VALID', claimedTime: '2001-09-09T01:46:40.000Z' },
      ]);
    }
  });

  it('holds the certificate to each kind of digest', async () => {
    for (const [{ certificate }, codes] of [
      [ann, []],
      [await issue(ann.key), ['certificate-substituted']],
    ] as const) {
      const of = (hash: string) => digest(derOf(certificate), hash).toString('base64url');
      const other = { digAlg: 'sha-512', digVal: of('sha512') };
      for (const header of [{ 'x5t#S256': of('sha256') }, { 'x5t#o': other }, { sigX5ts: [other] }])
        expect(await codesOf(handMade(header))).toEqual(codes);
    }
  });

  it.each([
    [{ alg: 'none' }, 'signature-malformed'],
    [{ alg: 'HS256' }, 'algorithm-unsupported'],
    [{ alg: 'RS256' }, 'signature-mismatch'],
    [{ crit: ['exp'], exp: 1 }, 'format-unsupported'],
    [{ crit: ['sigT'] }, 'signature-malformed'],
    [{ b64: false }, 'signature-malformed'],
    [{ x5c: undefined }, 'certificate-missing'],
    [sigD('ObjectIdByURI', { pars: ['a'] }), 'signature-malformed'],
  ])('gives no content for the header %j', async (header, code) => {
    expect(await verify(fileOf(handMade(header)))).toMatchObject({ codes: [code], contents: [] });
  });

  it('is not fooled by what lies around the signature', async () => {
    expect(await codesOf({ ...handMade(), price: 1 })).toEqual(['content-unsigned']);
    expect(await codesOf({ ...handMade(), header: { b64: false } })).toEqual([
      'signature-malformed',
    ]);
    expect(await codesOf({ ...handMade(), payload: 'e30' }, content)).toContain('content-changed');
    const { payload, ...entry } = handMade();
    const { payload: _, ...literal } = handMade({ b64: false, crit: ['b64'] });
    expect((await verify(fileOf({ payload, signatures: [entry, literal] }))).verdict).toBe(
      'INDETERMINATE',
    );
    for (const text of [
      JSON.stringify(handMade()).replace('{', '{"p\\u0061yload":"e30",'),
      JSON.stringify({ ...handMade(), signatures: [entry] }),
    ])
      await expect(verify(Buffer.from(text))).rejects.toMatchObject({ reason: 'damaged' });
    expect((await verify(content)).verdict).toBe('UNSIGNED');
  });

  it('finds detached data by each mechanism', async () => {
    const hashV = [digest(content).toString('base64url')];
    const lines = `host: example.com\ndigest: SHA-256=${digest(content).toString('base64')}`;
    const message = Buffer.from(`POST /pay HTTP/1.1\n${lines}\n\n${content.toString()}`);
    for (const [header, signed, document] of [
      [{}, undefined, content],
      [{ b64: false, crit: ['b64'] }, content.toString(), content],
      [sigD('ObjectIdByURI', { pars: ['a'] }), content.toString(), content],
      [sigD('ObjectIdByURIHash', { pars: ['a'], hashM: 'S256', hashV }), '', content],
      [
        sigD('HttpHeaders', { pars: ['(request-target)', 'host', 'digest'] }),
        `(request-target): post /pay\n${lines}`,
        message,
      ],
    ] as const) {
      const jws = { ...handMade(header, signed), payload: undefined };
      expect(await codesOf(jws, document)).toEqual([]);
      expect(await codesOf(jws)).toEqual(['content-missing']);
      expect((await verify(document.subarray(0, -1), fileOf(jws))).verdict).toBe('INVALID');
    }
  });

  it('checks a timestamp on the content, and those in a clear etsiU', async () => {
    const adoTst = await container(content.toString('base64url'));
    const jws = handMade({ adoTst, iat: 1e9 });
    const sigTst = await container(jws.signature);
    const arcTst = await container(
      `${jws.payload}.${jws.protected}.${jws.signature}.${JSON.stringify({ sigTst })}`,
    );
    const report = await verify(fileOf({ ...jws, header: { etsiU: [{ sigTst }, { arcTst }] } }));
    expect(report.levels).toEqual(['T']);
    expect(JSON.stringify(report.signatures)).not.toMatch(/timestamp-broken|RFC 8785/);
    expect(await codesOf(handMade({ adoTst }, 'e30'))).toEqual(['timestamp-broken']);
    expect(await codesOf({ ...handMade(), header: { etsiU: [{ sigTst }] } })).toEqual([
      'timestamp-broken',
    ]);
  });

  it('checks the timestamps over references', async () => {
    const jws = handMade();
    const [sigTst, xRefs] = [{ sigTst: await container(jws.signature) }, { xRefs: [] }].map(
      encoded,
    );
    const stamps = [
      encoded({ sigRTst: await container(`${jws.signature}.${sigTst}${xRefs}`) }),
      encoded({ rfsTst: await container(xRefs!) }),
    ];
    for (const stamp of stamps) {
      const withRefs = (refs?: string) => ({ ...jws, header: { etsiU: [sigTst, refs, stamp] } });
      expect(await codesOf(withRefs(xRefs))).not.toContain('timestamp-broken');
      expect(await codesOf(withRefs(encoded({ rRefs: {} })))).toContain('timestamp-broken');
    }
  });

  it('gives a plain JWS no level', async () => {
    expect(await verify(fileOf(handMade()))).toMatchObject({ verdict: 'VALID', levels: [null] });
    expect((await verify(fileOf(handMade({ iat: 1e9 })))).levels).toEqual(['B']);
  });

  it('takes a countersignature only for the value that it signs', async () => {
    const jws = handMade();
    const counter = handMade({}, jws.signature);
    const etsiU = [
      { ...counter, payload: undefined },
      `${counter.protected}.${counter.payload}.${counter.signature}`,
      handMade(),
    ].map((cSig) => encoded({ cSig }));
    const { signatures } = await verify(fileOf({ ...jws, header: { etsiU } }));
    expect(signatures.map(({ kind, verdict }) => `${kind} ${verdict}`)).toEqual([
      'signature VALID',
      'countersignature VALID',
      'countersignature VALID',
      'countersignature INVALID',
    ]);
  });

  it.each([
    ['nesting', () => Buffer.from('{"a":'.repeat(1e6))],
    ['values', () => Buffer.from(`{"a":[${'0,'.repeat(1e6)}0]}`)],
    ['signatures', () => fileOf({ payload: 'e30', signatures: Array(33).fill(handMade()) })],
    [
      'nesting in a header',
      () => fileOf(handMade({ a: JSON.parse('['.repeat(99) + ']'.repeat(99)) })),
    ],
    [
      'countersignatures',
      () => fileOf({ ...handMade(), header: { etsiU: Array(101).fill({ cSig: 1 }) } }),
    ],
  ])('refuses too much: %s', async (_, file) => {
    await expect(verify(file())).rejects.toMatchObject({ reason: 'too-complex' });
  });

  it('never finds a change to the payload or the protected header valid', async () => {
    const jws = handMade();
    const change = fc.tuple(fc.constantFrom('payload', 'protected'), fc.nat(), fc.nat(300));
    await fc.assert(
      fc.asyncProperty(change, async ([member, place, code]) => {
        const characters = [...jws[member]];
        characters[place % characters.length] = String.fromCharCode(code);
        fc.pre(characters.join('') !== jws[member]);
        const { verdict, contents } = await verify(
          fileOf({ ...jws, [member]: characters.join('') }),
        );
        expect([verdict === 'VALID', contents]).toEqual([false, []]);
      }),
      { seed: 7515, numRuns: 200 },
    );
  });

  it('answers any damage with a report or a refusal', async () => {
    const names = 'alg crit b64 sigD x5c x5t#o sigX5ts iat sigT adoTst'.split(' ');
    const kinds = 'sigTst arcTst cSig xVals rVals tstVD'.split(' ');
    const anyOf = (keys: string[]) =>
      fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 1 });
    const text = JSON.stringify(handMade({ x5c: [] }));
    const files = fc.oneof(
      fc
        .tuple(anyOf(names), anyOf(kinds))
        .map(([header, item]) =>
          fileOf({ ...handMade(header), header: { etsiU: Object.keys(item).map(() => item) } }),
        ),
      fc
        .tuple(
          fc.integer({ min: 2, max: text.length }),
          fc.stringMatching(/^["{}[\]:,\\a]{0,4}$/),
          fc.nat(9),
        )
        .map(([at, added, cut]) => Buffer.from(text.slice(0, at) + added + text.slice(at + cut))),
    );
    await fc.assert(
      fc.asyncProperty(files, (file) =>
        verify(file).then(
          ({ contents }) => contents!.every((it) => it.content.equals(content)),
          isRejection,
        ),
      ),
      { seed: 7797, numRuns: 300 },
    );
  });
});

describe('extending', () => {
  it('raises every signature of any serialization', async () => {
    const compact = await sign(content, { serialization: 'compact' });
    const clear = parsed(await sign(compact));
    const [first] = clear.signatures;
    first.header = { etsiU: [{ sigTst: await container(first.signature) }] };
    const LT = await extend(fileOf(clear), 'LT');
    expect((await verify(await extend(compact, 'T'))).levels).toEqual(['T']);
    expect(await verify(LT)).toMatchObject({ codes: [], levels: ['LT', 'LT'] });
    expect(parsed(LT).signatures[0].header.etsiU.at(-1)).toHaveProperty('rVals');
    expect(await verify(await extend(LT, 'LTA'))).toMatchObject({
      codes: [],
      levels: ['LTA', 'LTA'],
    });
  });

  it('refuses signatures that are too large for the event loop', async () => {
    const file = fileOf({ ...handMade(), header: { etsiU: [{ other: 'a'.repeat(2 ** 25) }] } });
    await expect(extend(file, 'T')).rejects.toMatchObject({ reason: 'too-complex' });
  });

  it('raises a detached signature', async () => {
    const signature = await extend(content, 'LTA', await sign(content, { packaging: 'detached' }));
    expect(await verify(content, signature)).toMatchObject({ codes: [], levels: ['LTA'] });
  });

  it('renews an archive timestamp, which then covers all before it', async () => {
    const renewed = parsed(await extend(LTA, 'LTA'));
    const { etsiU } = renewed.signatures[0].header;
    const before = parsed(LTA).signatures[0].header.etsiU;
    expect(etsiU.slice(0, -1)).toEqual(before);
    expect(await verify(fileOf(renewed))).toMatchObject({ codes: [], levels: ['LTA'] });
    etsiU.splice(-2, 1);
    expect((await verify(fileOf(renewed))).codes).toContain('timestamp-broken');
  });
});
