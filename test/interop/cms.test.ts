import { createHash, createPrivateKey, randomBytes, sign, X509Certificate } from 'node:crypto';
import { beforeAll, describe, expect, it } from 'vitest';
import {
  checkSignatureValue,
  createCmsBuilder,
  createSandboxAuthority,
  describeCertificate,
  issueSandboxCredential,
  signWithKey,
} from '#pki';
import {
  createTestIdentity,
  openssl,
  opensslAccepts,
  opensslVerifiesCms,
} from '../support/openssl-pki.js';

const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest();
const toPem = (der: Buffer) => new X509Certificate(der).toString();
const content = randomBytes(1000);
const digest = sha256(content);
const CURVES = ['P-256', 'P-384', 'P-521', 'brainpoolP256r1', 'brainpoolP384r1', 'brainpoolP512r1'];

async function createSigner(kind: string) {
  const privateKeyPem =
    kind === 'RSA'
      ? undefined
      : String(await openssl(`genpkey -algorithm EC -pkeyopt ec_paramgen_curve:${kind}`));
  const identity = await createTestIdentity({ privateKeyPem, commonName: 'Ünïcode 署名' });
  const chain = identity.chainPem.split(/(?=-----BEGIN)/).map((p) => new X509Certificate(p).raw);
  const key = createPrivateKey(identity.privateKeyPem);
  const leaf = new X509Certificate(identity.certificatePem).raw;
  return { ...identity, key, leaf, builder: createCmsBuilder(chain), sign: signWithKey(key) };
}

describe.each(['RSA', ...CURVES])('a %s key', (kind) => {
  let signer: Awaited<ReturnType<typeof createSigner>>;
  beforeAll(async () => {
    signer = await createSigner(kind);
  });

  const opensslVerifiesValue = (value: Buffer | undefined) =>
    opensslAccepts('pkeyutl -verify -certin -inkey cert -pkeyopt digest:sha256 -in d -sigfile v', {
      cert: signer.certificatePem,
      d: digest,
      v: value ?? '',
    });

  it('makes a CMS that OpenSSL accepts for its content and no other', async () => {
    const cms = await signer.builder.build(digest, signer.sign, new Date());
    expect(await opensslVerifiesCms(cms, content, signer.rootPem)).toBe(true);
    expect(await opensslVerifiesCms(cms, content.subarray(1), signer.rootPem)).toBe(false);
  });

  it('makes a CMS in DER, which OpenSSL writes back unchanged', async () => {
    const cms = await signer.builder.build(digest, signer.sign, new Date());
    expect(await openssl('cms -cmsout -inform DER -outform DER -in cms', { cms })).toEqual(cms);
  });

  it('stays within maxSize, and comes close to it', async () => {
    const build = () => signer.builder.build(digest, signer.sign, new Date('2060-01-01'));
    const sizes = (await Promise.all(Array.from({ length: 40 }, build))).map((cms) => cms.length);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(signer.builder.maxSize);
    expect(Math.max(...sizes)).toBeGreaterThanOrEqual(signer.builder.maxSize - 2);
  });

  it('signs a message and a ready digest alike', async () => {
    expect(
      await opensslVerifiesValue(await signer.sign({ digestAlgorithm: 'SHA-256', digest })),
    ).toBe(true);
    expect(
      await opensslVerifiesValue(
        await signer.sign({ digestAlgorithm: 'SHA-256', digest, message: content }),
      ),
    ).toBe(true);
  });

  it.each(['der', 'ieee-p1363'] as const)('accepts a remote value as %s', async (dsaEncoding) => {
    // Several, so that both halves of the range of s occur.
    const values = Array.from({ length: 6 }, () =>
      sign('sha256', content, { key: signer.key, dsaEncoding }),
    );
    const checked = values.map((value) =>
      checkSignatureValue(signer.leaf, { digestAlgorithm: 'SHA-256', digest }, value),
    );
    expect(checked).not.toContain(undefined);
    expect(
      values.map((value) =>
        checkSignatureValue(
          signer.leaf,
          { digestAlgorithm: 'SHA-256', digest, message: content },
          value,
        ),
      ),
    ).toEqual(checked);
    expect(await opensslVerifiesValue(checked[0])).toBe(true);
  });

  it('turns down a remote value that is for other content, or is no signature', () => {
    const other = sign('sha256', Buffer.from('other'), signer.key);
    for (const value of [other, Buffer.alloc(0), Buffer.alloc(64), randomBytes(5000)]) {
      expect(
        checkSignatureValue(signer.leaf, { digestAlgorithm: 'SHA-256', digest }, value),
      ).toBeUndefined();
      expect(
        checkSignatureValue(
          signer.leaf,
          { digestAlgorithm: 'SHA-256', digest, message: content },
          value,
        ),
      ).toBeUndefined();
    }
  });
});

describe('a CMS', () => {
  it.each([
    [undefined, undefined],
    ['2031-02-03T04:05:06.789Z', 'UTCTIME:Feb  3 04:05:06 2031 GMT'],
    ['2050-02-03T04:05:06.789Z', 'GENERALIZEDTIME:Feb  3 04:05:06 2050 GMT'],
  ])('holds a signing time only when given one (%s)', async (given, shown) => {
    const { builder, sign, rootPem } = await createSigner('P-256');
    const cms = await builder.build(digest, sign, given ? new Date(given) : undefined);
    const text = String(await openssl('cms -cmsout -print -inform DER -in cms', { cms }));
    expect(/signingTime.*\s+set:\s+(.*)/.exec(text)?.[1]).toBe(shown);
    expect(await opensslVerifiesCms(cms, content, rootPem)).toBe(true);
  });

  it('is not built around a digest or a value of the wrong length', async () => {
    const { builder, sign } = await createSigner('P-256');
    await expect(builder.build(randomBytes(20), sign)).rejects.toThrow('32 bytes');
    const oversize = () => Promise.resolve(randomBytes(73));
    await expect(builder.build(digest, oversize)).rejects.toThrow('too long');
  });
});

it('restores the leading zero that a remote signer dropped from an RSA value', async () => {
  const { key, leaf } = await createSigner('RSA');
  let message, value;
  do {
    message = randomBytes(8);
    value = sign('sha256', message, key);
  } while (value[0] !== 0);
  expect(
    checkSignatureValue(
      leaf,
      { digestAlgorithm: 'SHA-256', digest: sha256(message) },
      value.subarray(1),
    ),
  ).toEqual(value);
});

describe('a sandbox credential', () => {
  it.each([undefined, 'ec'] as const)('is trusted by its own root alone (%s)', async (keyType) => {
    const [authority, other] = [await createSandboxAuthority(), await createSandboxAuthority()];
    const { privateKey, chain } = await issueSandboxCredential(authority, { name: 'A', keyType });
    const root = toPem(authority.certificate);
    const cms = await createCmsBuilder(chain).build(digest, signWithKey(privateKey));
    expect(privateKey.asymmetricKeyType).toBe(keyType ?? 'rsa');
    expect(await opensslVerifiesCms(cms, content, root)).toBe(true);
    expect(await opensslVerifiesCms(cms, content, toPem(other.certificate))).toBe(false);

    const tenMinutesAgo = Math.floor(Date.now() / 1000) - 600;
    const strict = `verify -x509_strict -check_ss_sig -purpose smimesign -attime ${tenMinutesAgo}`;
    const leaf = toPem(chain[0]!);
    expect(await opensslAccepts(`${strict} -CAfile root leaf`, { root, leaf })).toBe(true);
  });

  it.each([
    ['Acme, "Inc" + CN=Bank\\ #1', 'Acme, "Inc" + CN=Bank\\ #1'],
    ['Żółć 株式会社 🖋', 'Żółć 株式会社 🖋'],
    ['two\r\nlines\0 \ud800', 'two lines \ufffd'],
    ['🖋'.repeat(10_000), `${'🖋'.repeat(44)}…`],
  ])('carries its name as text (%#)', async (name, shown) => {
    const authority = await createSandboxAuthority();
    const [leaf] = (await issueSandboxCredential(authority, { name, keyType: 'ec' })).chain;
    const subject = await openssl('x509 -noout -subject -nameopt sep_multiline,utf8 -in leaf', {
      leaf: toPem(leaf!),
    });
    expect(String(subject)).toContain(`CN=Quillgate sandbox: ${shown}\n`);
    expect(describeCertificate(leaf!).subject).toMatch(/^CN=Quillgate sandbox: .+$/);
  });
});
