import { createHash, createPrivateKey, X509Certificate } from 'node:crypto';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import {
  addSignatureTimestamp,
  answerTimestampRequest,
  createCmsBuilder,
  createSandboxAuthority,
  issueSandboxTimestampAuthority,
  MAX_TIMESTAMP_SIZE,
  requestTimestamp,
  SIGNATURE_TIMESTAMP_ROOM,
  signWithKey,
  TimestampFailed,
} from '#pki';
import { sequence } from '../../libs/1-foundations/pki/src/asn1/der.js';
import { Element } from '../../libs/1-foundations/pki/src/asn1/element.js';
import {
  createTestIdentity,
  openssl,
  opensslAccepts,
  opensslVerifiesCms,
  type TestIdentity,
} from '../support/openssl-pki.js';
import {
  opensslTimestampReply,
  opensslVerifiesTimestamp,
  TIMESTAMPING,
} from '../support/openssl-tsa.js';

const CONTENT = Buffer.from('The content.');
const DIGEST = createHash('sha256').update(CONTENT).digest();
const GRANTED = Buffer.from('3003020100', 'hex');

let ec: TestIdentity;
let rsa: TestIdentity;
const rawOf = (pem: string) => new X509Certificate(pem).raw;
const post = (request: Buffer) => opensslTimestampReply(ec, request);

function flipped(bytes: Buffer, index: number) {
  const copy = Buffer.from(bytes);
  copy[(index + bytes.length) % bytes.length]! ^= 1;
  return copy;
}

/** OpenSSL's own TSTInfo, signed anew by `openssl cms`, which signs what `openssl ts` would not. */
async function signedAnew(request: Buffer, signer: TestIdentity, options: string) {
  const info = Element.parse(await post(request))
    .at(1)
    .at(1)
    .at(0)
    .at(2)
    .at(1)
    .at(0).bytes;
  const token = await openssl(
    'cms -sign -binary -nodetach -nosmimecap -econtent_type id-smime-ct-TSTInfo -in info ' +
      `-signer certificate -inkey key -outform DER -out out ${options}`,
    { info, certificate: signer.certificatePem, key: signer.privateKeyPem },
  );
  return sequence(GRANTED, token);
}

beforeAll(async () => {
  ec = await createTestIdentity({ keyType: 'ec', extensions: TIMESTAMPING });
  rsa = await createTestIdentity({ keyType: 'rsa', extensions: TIMESTAMPING });
});

describe('the timestamp client', () => {
  it.each([
    ['EC', () => ec, {}],
    ['RSA', () => rsa, {}],
    ['SHA-512', () => rsa, { signer_digest: 'sha512', ess_cert_id_alg: 'sha512' }],
    ['the first version of signing-certificate', () => rsa, { ess_cert_id_alg: 'sha1' }],
    [
      'every optional field',
      () => ec,
      {
        accuracy: 'secs:1,millisecs:500',
        ordering: 'yes',
        tsa_name: 'yes',
        clock_precision_digits: '6',
      },
    ],
  ])("accepts OpenSSL's timestamp with %s", async (_, authority, settings) => {
    const before = Date.now();
    const { token, time, certificates } = await requestTimestamp(DIGEST, (request) =>
      opensslTimestampReply(authority(), request, settings),
    );
    expect(await opensslVerifiesTimestamp(token, CONTENT, ec.rootPem)).toBe(true);
    expect(time.getTime()).toBeGreaterThan(before - 1000);
    expect(time.getTime()).toBeLessThanOrEqual(Date.now());
    expect(certificates).toHaveLength(3);
    expect(certificates[0]).toEqual(rawOf(authority().certificatePem));
  });

  it.each([
    ['RSA-PSS', '-keyopt rsa_padding_mode:pss'],
    ['a signer named by key identifier', '-keyid'],
    ['indefinite lengths', '-stream'],
  ])('accepts a token with %s, and keeps its bytes', async (_, options) => {
    let reply = Buffer.alloc(0) as Buffer;
    const { token } = await requestTimestamp(
      DIGEST,
      async (request) => (reply = await signedAnew(request, rsa, `-cades ${options}`)),
    );
    expect(reply).toEqual(sequence(GRANTED, token));
  });

  const withUsage = (options: object) => async (request: Buffer) =>
    signedAnew(request, await createTestIdentity({ keyType: 'ec', ...options }), '-cades');

  it.each<[string, (request: Buffer) => Promise<Buffer>, string, RegExp]>([
    ['no answer', () => Promise.reject(new Error('down')), 'unreachable', /did not answer/],
    [
      'a refusal',
      (it) => opensslTimestampReply(ec, it, { digests: 'sha512' }),
      'refused',
      /status 2, badAlg/,
    ],
    ['a web page', () => Promise.resolve(Buffer.from('<html>')), 'invalid', /malformed/],
    ['a grant with no token', () => Promise.resolve(sequence(GRANTED)), 'invalid', /malformed/],
    [
      'an overlong answer',
      () => Promise.resolve(Buffer.alloc(MAX_TIMESTAMP_SIZE + 1)),
      'invalid',
      /longer/,
    ],
    ['another digest', (it) => post(flipped(it, it.indexOf(DIGEST))), 'invalid', /another digest/],
    ['another nonce', (it) => post(flipped(it, -4)), 'invalid', /nonce/],
    [
      'no nonce',
      async () =>
        post(await openssl(`ts -query -digest ${DIGEST.toString('hex')} -sha256 -no_nonce -cert`)),
      'invalid',
      /nonce/,
    ],
    ['a broken signature', async (it) => flipped(await post(it), -1), 'invalid', /does not verify/],
    [
      'altered content',
      async (request) => {
        const reply = await post(request);
        return flipped(reply, reply.indexOf(DIGEST) + DIGEST.length + 4);
      },
      'invalid',
      /not what was signed/,
    ],
    [
      'SHA-1',
      (it) => opensslTimestampReply(rsa, it, { signer_digest: 'sha1' }),
      'invalid',
      /SHA-1/,
    ],
    [
      'no certificate',
      (it) => signedAnew(it, ec, '-cades -nocerts'),
      'invalid',
      /lacks its signer's/,
    ],
    [
      'no signing-certificate attribute',
      (it) => signedAnew(it, ec, '-md sha256'),
      'invalid',
      /signing-certificate/,
    ],
    [
      'another certificate than the attribute names',
      async (request) => {
        const [reply, certificate] = [await post(request), rawOf(ec.certificatePem)];
        return flipped(reply, reply.indexOf(certificate) + certificate.length - 1);
      },
      'invalid',
      /signing-certificate/,
    ],
    ['no timeStamping usage', withUsage({}), 'invalid', /timeStamping/],
    [
      'an expired authority',
      withUsage({ extensions: TIMESTAMPING, expired: true }),
      'invalid',
      /not valid at/,
    ],
  ])('refuses %s, naming the cause', async (_, answer, reason, message) => {
    const error = await requestTimestamp(DIGEST, answer).catch((error) => error);
    expect(error).toBeInstanceOf(TimestampFailed);
    expect(error).toMatchObject({ reason, message: expect.stringMatching(message) });
  });
});

describe('a signature timestamp', () => {
  it('is added after an outage with no second key operation, and OpenSSL accepts both', async () => {
    const signer = await createTestIdentity({ keyType: 'ec' });
    const chain = signer.chainPem.split(/(?=-----BEGIN)/).map(rawOf);
    const sign = vi.fn(signWithKey(createPrivateKey(signer.privateKeyPem)));
    const cms = await createCmsBuilder(chain).build(DIGEST, sign, new Date());
    const down = () => Promise.reject(new Error('down'));
    await expect(addSignatureTimestamp(cms, (it) => requestTimestamp(it, down))).rejects.toThrow(
      TimestampFailed,
    );

    const stamped = await addSignatureTimestamp(cms, (it) => requestTimestamp(it, post));
    expect(sign).toHaveBeenCalledOnce();
    expect(await opensslVerifiesCms(stamped, CONTENT, signer.rootPem)).toBe(true);
    const printed = await openssl('cms -cmsout -print -inform DER -in stamped', { stamped });
    expect(printed.toString()).toMatch(/unsignedAttrs:\s+object: id-smime-aa-timeStampToken/);
    const token = Element.parse(stamped).at(1).at(0).at(-1).at(0).at(-1).at(0).at(1).at(0).received;
    const value = await sign.mock.results[0]!.value;
    expect(await opensslVerifiesTimestamp(token, value, ec.rootPem)).toBe(true);
    expect(await opensslVerifiesTimestamp(token, CONTENT, ec.rootPem)).toBe(false);

    const largest = { token: Buffer.alloc(MAX_TIMESTAMP_SIZE), time: new Date(), certificates: [] };
    const full = await addSignatureTimestamp(cms, () => Promise.resolve(largest));
    expect(full.length - cms.length).toBeLessThanOrEqual(SIGNATURE_TIMESTAMP_ROOM);
  });
});

describe('the sandbox timestamp authority', () => {
  it('satisfies OpenSSL and our own client', async () => {
    const authority = await createSandboxAuthority();
    const root = new X509Certificate(authority.certificate).toString();
    const key = await issueSandboxTimestampAuthority(authority);
    const query = await openssl('ts -query -data content -sha256 -cert', { content: CONTENT });
    const reply = await answerTimestampRequest(key, query);
    const verify = 'ts -verify -in reply -queryfile query -CAfile root';
    expect(await opensslAccepts(verify, { reply, query, root })).toBe(true);

    const { token } = await requestTimestamp(DIGEST, (it) => answerTimestampRequest(key, it));
    expect(await opensslVerifiesTimestamp(token, CONTENT, root)).toBe(true);
  });
});
