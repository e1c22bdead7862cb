import { randomBytes, X509Certificate } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import {
  CertificateRevoked,
  checkLongTermPossible,
  checkSigningChain,
  collectValidationData,
  createSandboxAuthority,
  indexCrl,
  issueSandboxCredential,
  LongTermImpossible,
  revocationSourcesOf,
  sandboxCrlFor,
  type SourceQuery,
  ValidationDataUnobtainable,
  type ValidationSources,
} from '#pki';
import {
  certify,
  generateKey,
  openssl,
  opensslAccepts,
  type TestIdentity,
} from '../support/openssl-pki.js';
import {
  httpSources,
  NO_CHECK,
  OCSP_SIGNING,
  RevocationStandIn,
} from '../support/openssl-revocation.js';

const DAY_MS = 86_400_000;
const rawOf = (pem: string) => new X509Certificate(pem).raw;
const chainOf = ({ chainPem }: TestIdentity) => chainPem.split(/(?=-----BEGIN)/).map(rawOf);
const collect = (identity: TestIdentity, sources: ValidationSources = httpSources) =>
  collectValidationData([chainOf(identity)], sources);

let ca: RevocationStandIn;
let ocspOnly: TestIdentity;
let crlOnly: TestIdentity;
let both: TestIdentity;

/** Replaces what the intermediate answers. */
const answering = (answer: (query: SourceQuery) => Promise<Buffer>): ValidationSources => ({
  fetch: (query) => (query.url.includes('/root/') ? httpSources.fetch(query) : answer(query)),
});

function withLastBitFlipped(bytes: Buffer) {
  return Buffer.concat([bytes.subarray(0, -1), Buffer.of(bytes.at(-1)! ^ 1)]);
}

async function expectUnobtainable(collecting: Promise<unknown>, cause: RegExp) {
  const error: any = await collecting.catch((error) => error);
  expect(error).toBeInstanceOf(ValidationDataUnobtainable);
  expect(error.message).toMatch(cause);
}

beforeAll(async () => {
  ca = await RevocationStandIn.start();
  ocspOnly = await ca.issue({ sources: ['ocsp'] });
  crlOnly = await ca.issue({ sources: ['crl'] });
  both = await ca.issue();
});
afterEach(() => {
  vi.useRealTimers();
  ca.responder = undefined;
  ca.failing = () => false;
  ca.requests.length = 0;
});
afterAll(() => ca.stop());

describe('collecting validation data', () => {
  it('asks OCSP first, for every certificate but the root', async () => {
    const data = await collect(both);
    expect(ca.requests).toEqual(['/intermediate/ocsp', '/root/ocsp']);
    expect(data).toMatchObject({ certificates: chainOf(both), crls: [] });
    expect(data.ocspResponses).toHaveLength(2);
  });

  it('turns to the CRL when OCSP fails, and can be retried when both do', async () => {
    ca.failing = (path) => path.endsWith('ocsp');
    expect((await collect(both)).crls).toHaveLength(2);
    ca.failing = () => true;
    await expectUnobtainable(collect(both), /Test Signer.*OCSP answer.*503.*CRL.*503/);
  });

  it('accepts the answers of an RSA authority, also under RSA-PSS', async () => {
    const rsa = await RevocationStandIn.start('rsa');
    try {
      const identity = await rsa.issue({ sources: ['crl'] });
      const pss = answering(() => rsa.crl({ options: ['-sigopt', 'rsa_padding_mode:pss'] }));
      for (const sources of [httpSources, pss]) {
        const { crls, ocspResponses } = await collect(identity, sources);
        expect([crls.length, ocspResponses.length]).toEqual([1, 1]);
      }
    } finally {
      await rsa.stop();
    }
  });

  it.each(['ocsp', 'crl'] as const)('reports a revocation that %s tells of', async (source) => {
    const identity = await ca.issue({ sources: [source] });
    ca.revoke(identity.certificatePem);
    const error = await collect(identity).catch((error) => error);
    expect(error).toBeInstanceOf(CertificateRevoked);
    expect(error.certificate).toEqual(rawOf(identity.certificatePem));
    expect(Math.abs(Date.now() - DAY_MS - error.revokedAt.getTime())).toBeLessThan(60_000);
  });

  it('reports a revoked intermediate', async () => {
    const other = await RevocationStandIn.start();
    other.revoke(other.authorities.intermediate.certificate);
    const collecting = collect(await other.issue()).finally(() => other.stop());
    await expect(collecting).rejects.toThrow(/Test Intermediate.*was revoked/);
  });

  it('completes a chain through caIssuers, from a certificate or a bundle', async () => {
    const leaf = [[rawOf(both.certificatePem)]];
    expect((await collectValidationData(leaf, httpSources)).certificates).toEqual(chainOf(both));

    const bundle = await openssl('crl2pkcs7 -nocrl -certfile chain -outform DER', {
      chain: both.chainPem,
    });
    const serving = (file: Buffer) =>
      answering(async (query) => (query.kind === 'caIssuers' ? file : httpSources.fetch(query)));
    expect((await collectValidationData(leaf, serving(bundle))).certificates).toEqual(
      chainOf(both),
    );
    await expectUnobtainable(
      collectValidationData(leaf, serving(rawOf(ca.rootPem))),
      /did not issue/,
    );
  });

  it('caches checked answers alone, with their expiry, and checks them again', async () => {
    const kept = new Map<string, Buffer>();
    const expiries: number[] = [];
    const cache = {
      get: (key: string) => kept.get(key),
      set(key: string, answer: Buffer, expiresAt: Date) {
        kept.set(key, answer);
        expiries.push(Math.round((expiresAt.getTime() - Date.now()) / 3_600_000));
      },
    };
    const junk = { cache, fetch: () => Promise.resolve(Buffer.from('junk')) };
    await expectUnobtainable(collect(both, junk), /malformed/);
    expect(kept.size).toBe(0);

    const data = await collect(both, { ...httpSources, cache });
    expect(expiries).toEqual([24, 24]);
    expect(await collect(both, junk)).toEqual(data);
    for (const key of kept.keys()) kept.set(key, data.ocspResponses[0]!);
    await collect(both, { ...httpSources, cache });
    expect(ca.requests).toEqual(['/intermediate/ocsp', '/root/ocsp', '/root/ocsp']);
  });
});

describe('an OCSP answer', () => {
  it.each([
    ['ec', '-ndays 1'],
    ['rsa', '-resp_key_id'],
  ] as const)('may come from a delegated %s responder (%s)', async (keyType, options) => {
    const signer = await ca.issueResponder({ keyType });
    const data = await collect(
      ocspOnly,
      answering((it) => ca.ocspAnswer(it.request!, { signer, options })),
    );
    expect(data.certificates).toContainEqual(rawOf(signer.certificate));
    expect(data.ocspResponses).toHaveLength(2);
  });

  it('needs proof of a responder without no-check, from someone else', async () => {
    ca.responder = await ca.issueResponder({ extensions: OCSP_SIGNING, sources: ['ocsp', 'crl'] });
    const { crls, ocspResponses } = await collect(ocspOnly);
    expect([crls.length, ocspResponses.length]).toEqual([1, 2]);
    ca.failing = (path) => path.endsWith('crl');
    await expectUnobtainable(collect(ocspOnly), /responder's certificate cannot be checked/);
    ca.failing = () => false;
    ca.revoke(ca.responder.certificate);
    await expectUnobtainable(collect(ocspOnly), /responder's certificate is revoked/);
  });

  it.each<['ocsp'[]]>([[[]], [['ocsp']]])(
    'may come from a responder without no-check that names only %j',
    async (sources) => {
      ca.responder = await ca.issueResponder({ extensions: OCSP_SIGNING, sources });
      const alone = await collect(ocspOnly);
      expect([alone.crls.length, alone.ocspResponses.length]).toEqual([0, 2 + sources.length]);
      expect((await collect(both)).crls).toHaveLength(1);
      ca.revoke(ca.responder.certificate);
      const data = await collect(both);
      expect(data.certificates).not.toContainEqual(rawOf(ca.responder.certificate));
      if (sources.length > 0) await expectUnobtainable(collect(ocspOnly), /is revoked/);
    },
  );

  const signedBy = (order: () => object) => async (request: Buffer) =>
    ca.ocspAnswer(request, { signer: await ca.issueResponder(order()) });
  const atTime = (offset: number, options: string) => async (request: Buffer) => {
    const answer = await ca.ocspAnswer(request, { options });
    vi.setSystemTime(Date.now() + offset);
    return answer;
  };

  it.each<[string, (request: Buffer) => Promise<Buffer>, RegExp]>([
    ['a broken signature', (it) => ca.ocspAnswer(it, { options: '-badsig' }), /does not verify/],
    ['a SHA-1 signature', (it) => ca.ocspAnswer(it, { options: '-rmd sha1' }), /SHA-1/],
    ['another serial number', (it) => ca.ocspAnswer(withLastBitFlipped(it)), /another certificate/],
    [
      'the same serial number under another issuer',
      async () => {
        const serial = new X509Certificate(ocspOnly.certificatePem).serialNumber;
        const command = `ocsp -issuer root -serial 0x${serial} -no_nonce -reqout out`;
        return ca.ocspAnswer(await openssl(command, { root: ca.rootPem }));
      },
      /another certificate/,
    ],
    [
      'a responder without OCSPSigning',
      signedBy(() => ({ extensions: NO_CHECK })),
      /not authorized/,
    ],
    [
      "another authority's responder",
      signedBy(() => ({ issuer: ca.authorities.root })),
      /not authorized/,
    ],
    ['an expired responder', signedBy(() => ({ days: -1 })), /was not valid/],
    ['a past next update', atTime(2 * DAY_MS, '-ndays 1'), /expired at/],
    ['an old date and no next update', atTime(3_600_000, '-rmd sha256'), /expired at/],
    ['a future date', atTime(-3_600_000, '-ndays 1'), /future/],
    ['a refusal', () => Promise.resolve(Buffer.from('30030a0103', 'hex')), /tryLater/],
    ['too many bytes', () => Promise.resolve(Buffer.alloc(2 ** 16 + 1)), /longer than/],
  ])('is refused with %s', async (_, answer, cause) => {
    await expectUnobtainable(
      collect(
        ocspOnly,
        answering(({ request }) => answer(request!)),
      ),
      cause,
    );
  });

  it('is refused when the responder does not know the certificate', async () => {
    const identity = await ca.issue({ sources: ['ocsp'] });
    ca.serials.delete(new X509Certificate(identity.certificatePem).serialNumber);
    await expectUnobtainable(collect(identity), /does not know/);
  });
});

describe('a CRL', () => {
  const scoped = (scope: string) =>
    ca.crl({ extensions: `issuingDistributionPoint=critical,@scope\n[scope]\n${scope}` });

  it.each<[string, () => Promise<Buffer>]>([
    ['a scope that fits', () => scoped(`fullname=URI:${ca.url}/intermediate/crl\nonlyuser=TRUE`)],
    ['PEM', async () => openssl('crl -inform DER -in crl', { crl: await ca.crl() })],
  ])('is accepted with %s', async (_, answer) => {
    const [crl] = (await collect(crlOnly, answering(answer))).crls;
    const files = { crl: crl!, chain: crlOnly.chainPem };
    expect(await opensslAccepts('crl -inform DER -in crl -CAfile chain -noout', files)).toBe(true);
  });

  it('has one index, however many certificates hold its key, and no other key gets it', async () => {
    const [crl, [leaf, issuer]] = [await ca.crl(), chainOf(crlOnly)];
    const indexUnder = (der: Buffer) => indexCrl(Buffer.from(crl), new X509Certificate(der));
    expect(indexUnder(issuer!)).toBe(indexUnder(issuer!));
    expect(() => indexUnder(leaf!)).toThrow('does not verify');
  });

  it('is searched to its end when it has 50,000 entries', async () => {
    const other = await RevocationStandIn.start();
    for (let n = 0; n < 50_000; n++)
      other.serials.set(`01${randomBytes(8).toString('hex').toUpperCase()}`, true);
    const [good, revoked] = [
      await other.issue({ sources: ['crl'] }),
      await other.issue({ sources: ['crl'] }),
    ];
    await other.stop();
    other.revoke(revoked.certificatePem);
    const [large, root] = [await other.crl(), await ca.crl({ issuer: other.authorities.root })];
    const sources = {
      fetch: ({ url }: SourceQuery) => Promise.resolve(url.includes('/root/') ? root : large),
    };
    expect((await collect(good, sources)).crls.map((crl) => crl.length)).toEqual([
      large.length,
      root.length,
    ]);
    await expect(collect(revoked, sources)).rejects.toThrow(CertificateRevoked);
  });

  it.each<[string, () => Promise<Buffer>, RegExp]>([
    ['a broken signature', async () => withLastBitFlipped(await ca.crl()), /does not verify/],
    ['another issuer', () => ca.crl({ issuer: ca.authorities.root }), /another issuer/],
    ['a past next update', () => ca.crl({ fromDays: -2, untilDays: -1 }), /expired at/],
    ['a future date', () => ca.crl({ fromDays: 1, untilDays: 2 }), /future/],
    ['another partition', () => scoped(`fullname=URI:${ca.url}/other`), /scope/],
    ['authorities alone', () => scoped('onlyCA=TRUE'), /scope/],
    ['some reasons alone', () => scoped('onlysomereasons=keyCompromise'), /scope/],
    ['entries of other issuers', () => scoped('indirectCRL=TRUE'), /indirect/],
    ['changes alone', () => ca.crl({ extensions: '2.5.29.27=critical,ASN1:INTEGER:1' }), /delta/],
    [
      'an unknown critical extension',
      () => ca.crl({ extensions: '2.999.3=critical,ASN1:NULL' }),
      /2\.999\.3/,
    ],
    ['its end cut off', async () => (await ca.crl()).subarray(0, -10), /malformed/],
  ])('is refused with %s', async (_, answer, cause) => {
    await expectUnobtainable(collect(crlOnly, answering(answer)), cause);
  });
});

describe('a chain that ends in a cross-signed certificate', () => {
  it('is completed by its issuer or by its self-signed twin, or else names what it lacks', async () => {
    const { old, crossSigned } = await ca.crossSignRoot();
    const chain = [...chainOf(both).slice(0, 2), rawOf(crossSigned)];
    const endWith = async (pem: string) => {
      const roots = () => Promise.resolve([new X509Certificate(pem)]);
      await checkLongTermPossible(chain, [], roots);
      const data = await collectValidationData([chain], httpSources, {}, { roots });
      return data.certificates.slice(2);
    };
    expect(await endWith(old.certificate)).toEqual([crossSigned, old.certificate].map(rawOf));
    expect(await endWith(ca.rootPem)).toEqual([rawOf(ca.rootPem)]);
    await expect(endWith(both.certificatePem)).rejects.toThrow(/Add the certificate "CN=Old Root/);
  });
});

describe('whether a chain can reach LT', () => {
  it('is told up front, as collecting would find', async () => {
    const silent = chainOf(await ca.issue({ sources: [] }));
    const orphan = [rawOf(ocspOnly.certificatePem)];
    for (const [chain, cause] of [
      [silent, /names no OCSP/],
      [orphan, /without its issuer/],
    ] as const) {
      await expect(checkLongTermPossible(chain)).rejects.toThrow(cause);
      await expect(collectValidationData([chain], httpSources)).rejects.toThrow(LongTermImpossible);
    }

    const exempt = chainOf(await ca.issue({ sources: [], extensions: NO_CHECK }));
    const selfSigned = await certify({
      key: await generateKey('ec'),
      subject: '/CN=Alone',
      extensions: 'keyUsage=digitalSignature',
      days: 1,
    });
    for (const chain of [exempt, [rawOf(both.certificatePem)], [rawOf(selfSigned.certificate)]]) {
      await checkLongTermPossible(chain);
      expect((await collectValidationData([chain], httpSources)).certificates[0]).toEqual(chain[0]);
    }
  });

  it('takes a mark of exemption as one, though its value cannot be read', async () => {
    const chain = chainOf(await ca.issue({ sources: [], extensions: 'noCheck=DER:05' }));
    await checkLongTermPossible(checkSigningChain(chain, new Date()));
    expect((await collectValidationData([chain], httpSources)).certificates).toEqual(chain);
  });

  it('counts only the URLs that HTTP reaches', async () => {
    const url = `${ca.url}/intermediate`;
    expect(revocationSourcesOf(rawOf(both.certificatePem))).toEqual({
      ocsp: [`${url}/ocsp`],
      crl: [`${url}/crl`],
      caIssuers: [`${url}/caIssuers`],
    });
    const ldap = await ca.issue({
      sources: [],
      extensions: 'crlDistributionPoints=URI:ldap:///CN=crl',
    });
    await expect(checkLongTermPossible(chainOf(ldap))).rejects.toThrow(LongTermImpossible);
  });

  it("holds for the sandbox's own certificates, whose CRL OpenSSL accepts", async () => {
    const authority = await createSandboxAuthority();
    const { chain } = await issueSandboxCredential(authority, { name: 'Test', keyType: 'ec' });
    await expect(checkLongTermPossible(chain)).rejects.toThrow(LongTermImpossible);
    await checkLongTermPossible(chain, [authority.certificate]);
    expect(sandboxCrlFor(authority, rawOf(both.certificatePem))).toBeUndefined();

    const [leaf, root] = chain.map((der) => new X509Certificate(der).toString());
    const files = { leaf: leaf!, root: root!, crl: sandboxCrlFor(authority, chain[0]!)! };
    const verify = (options: string) =>
      opensslAccepts(`verify -x509_strict -crl_check -CAfile root ${options}`, files);
    expect([await verify('-CRLfile crl leaf'), await verify('leaf')]).toEqual([true, false]);
  });
});
