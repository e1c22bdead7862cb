import { X509Certificate } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { verifyDocument } from '#formats';
import { importPem, requestTimestamp } from '#pki';
import { type HeldList, qualifyCertificate, readTrustedList } from '#trusted-lists';
import { asText, type FileOutcome } from '../../apps/cli/src/verify/report.js';
import { extendInProcess } from '../support/format-extender.js';
import { type Parties, signInProcess, type SignOptions } from '../support/format-signer.js';
import {
  type Authorities,
  certify,
  createAuthorities,
  createTestIdentity,
  generateKey,
  openssl,
  type TestIdentity,
} from '../support/openssl-pki.js';
import { httpSources, RevocationStandIn } from '../support/openssl-revocation.js';
import { opensslTimestampReply, TIMESTAMPING } from '../support/openssl-tsa.js';
import { samplePdf } from '../support/sample-pdfs.js';
import {
  qcStatements,
  signedList,
  type TestList,
  type TestPeriod,
  type TestService,
} from '../support/trusted-list.js';

const DAY_MS = 86_400_000;
const inDays = (days: number) => new Date(Date.now() + days * DAY_MS);
const der = (pem: string) => new X509Certificate(pem).raw;

let authorities: Authorities;
let standIn: RevocationStandIn;
let operator: TestIdentity;

beforeAll(async () => {
  [standIn, authorities] = await Promise.all([RevocationStandIn.start(), createAuthorities()]);
  operator = await createTestIdentity({ keyType: 'ec' }, authorities);
});

afterAll(() => standIn.stop());

async function held(list: TestList): Promise<HeldList> {
  return { ...(await readTrustedList(await signedList(list, operator))), name: 'eu' };
}

const ca = (service: Omit<TestService, 'certificatePem'> = {}): TestService => ({
  certificatePem: authorities.intermediate.certificate,
  ...service,
});

describe('a certificate', () => {
  const EXTENSIONS = {
    plain: '',
    qc: qcStatements('qualified'),
    qscd: `${qcStatements('qualified', 'qscd', 'esign')}
      certificatePolicies=2.999.1,2.999.2\nextendedKeyUsage=emailProtection`,
    seal: qcStatements('qualified', 'eseal'),
    qscdSeal: qcStatements('qualified', 'qscd', 'eseal'),
    web: qcStatements('qualified', 'web'),
    twoTypes: qcStatements('qualified', 'esign', 'eseal'),
    typeOnly: qcStatements('esign'),
    // QcCompliance, and QcCClegislation for "CH".
    foreign: '1.3.6.1.5.5.7.1.3=DER:301a3008060604008e460101300e060604008e460107300413024348',
    // QcCompliance, QcSSCD, and QcQSCDlegislation for "CH".
    foreignDevice:
      '1.3.6.1.5.5.7.1.3=DER:30243008060604008e4601013008060604008e460104300e060604008e460109300413024348',
    malformed: '1.3.6.1.5.5.7.1.3=DER:0500',
    oldPolicy: 'certificatePolicies=0.4.0.1456.1.1',
  };
  type Kind = keyof typeof EXTENSIONS;
  const made = new Map<Kind, Promise<TestIdentity>>();

  async function qualificationOf(kind: Kind, services: TestService[]) {
    const options = { keyType: 'ec' as const, extensions: EXTENSIONS[kind] };
    if (!made.has(kind)) made.set(kind, createTestIdentity(options, authorities));
    const chain = [(await made.get(kind)!).certificatePem, authorities.intermediate.certificate];
    return qualifyCertificate(chain.map(der), [await held({ services })], new Date()).qualification;
  }

  const given = (...qualifiers: string[]): TestPeriod => ({ rules: [{ qualifiers }] });
  const changed = (before: TestPeriod, after: TestPeriod) => ({
    ...after,
    since: inDays(-1),
    history: [before],
  });

  it.each<[Kind, Omit<TestService, 'certificatePem'>, string | null]>([
    ['qscd', {}, 'QESig'],
    ['qc', {}, 'AdESig-QC'],
    ['qscdSeal', {}, 'QESeal'],
    ['seal', {}, 'AdESeal-QC'],
    ['plain', {}, null],
    ['typeOnly', {}, null],
    ['twoTypes', {}, null],
    ['foreign', {}, null],
    ['foreignDevice', {}, 'AdESig-QC'],
    ['malformed', {}, null],
    ['oldPolicy', {}, null],
    ['web', { uses: ['ForWebSiteAuthentication'] }, null],
    ['qscd', { type: 'CA/PKC', status: 'recognisedatnationallevel' }, null],
    ['qscd', { status: 'accredited' }, null],
    ['qscd', { uses: ['ForeSeals'] }, null],
    ['seal', { uses: ['ForeSignatures'] }, null],
    ['qscd', { extension: '<x:Unheard/>' }, null],
    ['qscd', given('NotQualified'), null],
    ['qscd', given('QCStatement', 'NotQualified'), null],
    ['qscd', given('QCForLegalPerson'), null],
    ['typeOnly', given('QCStatement'), 'AdESig-QC'],
    ['plain', given('QCStatement'), null],
    ['plain', given('QCStatement', 'QCForESig', 'QCWithQSCD'), 'QESig'],
    ['qscd', given('QCForESeal'), 'QESeal'],
    ['twoTypes', given('QCForESeal'), 'AdESeal-QC'],
    ['qscd', given('QCForESig', 'QCForESeal'), null],
    ['qscd', given('QCNoQSCD'), 'AdESig-QC'],
    ['qscd', given('QCQSCDStatusAsInCert'), 'QESig'],
    ['qc', given('QCQSCDManagedOnBehalf'), 'QESig'],
    ['qc', given('QCWithQSCD', 'QCNoQSCD'), 'AdESig-QC'],
    ['qc', given('QCWithSSCD'), 'AdESig-QC'],
    ['qscd', { since: inDays(-1) }, null],
    ['qscd', changed({ status: 'withdrawn' }, {}), null],
    ['qscd', changed({}, { status: 'withdrawn' }), null],
    ['qscd', changed({}, given('QCForESeal')), null],
    ['qc', changed({}, given('QCWithQSCD')), 'QESig'],
    ['qscd', { status: 'withdrawn', since: inDays(1), history: [{}] }, 'QESig'],
  ])('of the kind %s under %j is %s', async (kind, service, expected) => {
    expect(await qualificationOf(kind, [ca(service)])).toBe(expected);
  });

  const oids = (name: string, ...all: string[]) =>
    all.map((it) => `<${name}><xades:Identifier>${it}</xades:Identifier></${name}>`).join('');
  const policies = (...all: string[]) =>
    `<q:PolicySet>${oids('q:PolicyIdentifier', ...all)}</q:PolicySet>`;
  const other = (name: string, member: string, oid: string) =>
    `<q:otherCriteriaList><x:${name}>${oids(`x:${member}`, oid)}</x:${name}></q:otherCriteriaList>`;
  const bit = (name: string, value: boolean) =>
    `<q:KeyUsage><q:KeyUsageBit name="${name}">${value}</q:KeyUsageBit></q:KeyUsage>`;

  it.each([
    ['all', policies('urn:oid:2.999.1 ', '2.999.2'), true],
    ['atLeastOne', policies('2.999.1', '2.999.3'), false],
    ['atLeastOne', policies('2.999.1') + policies('2.999.3'), true],
    ['all', policies('2.999.1') + policies('2.999.3'), false],
    ['none', policies('2.999.3'), true],
    ['all', `<q:CriteriaList assert="none">${policies('2.999.1')}</q:CriteriaList>`, false],
    ['all', bit('keyEncipherment', false), true],
    ['all', bit('digitalSignature', false), false],
    ['all', other('ExtendedKeyUsage', 'KeyPurposeId', '1.3.6.1.5.5.7.3.4'), true],
    ['all', other('ExtendedKeyUsage', 'KeyPurposeId', '1.3.6.1.5.5.7.3.2'), false],
    ['all', other('CertSubjectDNAttribute', 'AttributeOID', '2.5.4.10'), true],
    ['all', other('CertSubjectDNAttribute', 'AttributeOID', '2.5.4.97'), false],
  ])('gets a qualifier only if it meets the criteria: %#', async (assert, criteria, meets) => {
    const rules = [{ qualifiers: ['QCForESeal'], assert, criteria }];
    expect(await qualificationOf('qscd', [ca({ rules })])).toBe(meets ? 'QESeal' : 'QESig');
  });

  it('is not qualified if the services in its chain disagree', async () => {
    const root = { certificatePem: authorities.root.certificate };
    expect(await qualificationOf('qscd', [root])).toBe('QESig');
    expect(await qualificationOf('qscd', [root, ca({ status: 'withdrawn' })])).toBeNull();
    const forSeals = ca({ status: 'withdrawn', uses: ['ForeSeals'] });
    expect(await qualificationOf('qscd', [forSeals, ca()])).toBe('QESig');
  });

  it('from before July 2016 is judged by the policies and statuses of that time', async () => {
    const order = {
      key: await generateKey('ec'),
      days: 30,
      options: ['-startdate', '150101000000Z'],
    };
    const extensions = 'basicConstraints=critical,CA:true';
    const issuer = await certify({ ...order, subject: '/CN=Old CA', extensions });
    const leaf = await certify({
      ...order,
      subject: '/CN=Old',
      issuer,
      extensions: EXTENSIONS.oldPolicy,
    });
    const under = async (old: TestPeriod, at: Date) => {
      const history = [{ since: '2010-01-01', uses: [], ...old }];
      const list = await held({ services: [{ certificatePem: issuer.certificate, history }] });
      return qualifyCertificate([der(leaf.certificate)], [list], at).qualification;
    };
    const then = new Date('2015-06-01');
    expect(await under({ status: 'accredited' }, new Date())).toBe('QESig');
    expect(await under({ status: 'supervisionincessation' }, then)).toBe('QESig');
    expect(await under({ status: 'supervisionrevoked' }, new Date())).toBeNull();
    const rules = [{ qualifiers: ['QCNoSSCD'], criteria: policies('0.4.0.1456.1.1') }];
    expect(await under({ status: 'undersupervision', rules }, then)).toBe('AdESig-QC');
  });
});

describe('a verification', () => {
  const extensions = qcStatements('qualified', 'qscd', 'esign');
  const xml = Buffer.from('<order>17</order>');
  let signer: TestIdentity;
  let tsa: TestIdentity;
  /** Its certificate names revocation sources, as level LTA requires. */
  let onlineTsa: TestIdentity;
  let [plain, stamped, archived]: Buffer[] = [];

  async function sign(file: Buffer, options: SignOptions, by = signer, stamper = tsa) {
    const parties: Parties = {
      key: await importPem(by.privateKeyPem, by.chainPem, new Date()),
      timestamp: (digest) => requestTimestamp(digest, (it) => opensslTimestampReply(stamper, it)),
      sources: httpSources,
    };
    return signInProcess(file, options, parties);
  }

  async function verify(
    document: Buffer,
    lists: TestList[],
    { roots = [] as string[], now = new Date() } = {},
  ) {
    const trustedLists = await Promise.all(lists.map(held));
    const context = { trustedRoots: roots.map(der), trustedLists, now, sources: httpSources };
    return (await verifyDocument({ document }, context)).signatures;
  }

  const codesOf = ({ reasons }: { reasons: { code: string }[] }) => reasons.map(({ code }) => code);
  const qtst = (service: Omit<TestService, 'certificatePem'> = {}): TestService => ({
    certificatePem: tsa.certificatePem,
    type: 'TSA/QTST',
    ...service,
  });
  const withdrawnTomorrow = { status: 'withdrawn', since: inDays(1) };

  beforeAll(async () => {
    signer = await createTestIdentity({ keyType: 'ec', extensions }, authorities);
    tsa = await createTestIdentity({ keyType: 'ec', extensions: TIMESTAMPING }, authorities);
    plain = await sign(xml, { format: 'xades' });
    stamped = await sign(xml, { format: 'xades', level: 'T' });
    const onlineSigner = await standIn.issue({ extensions });
    onlineTsa = await standIn.issue({ extensions: TIMESTAMPING, days: 5 });
    const pdf = samplePdf();
    const tail = await sign(pdf, { format: 'pades', level: 'LTA' }, onlineSigner, onlineTsa);
    archived = Buffer.concat([pdf, tail]);
  });

  it('trusts an issuer that is not a root, and names its service', async () => {
    const [entry] = await verify(plain!, [{ sequence: 9, services: [ca()] }]);
    expect(entry).toMatchObject({
      verdict: 'VALID',
      qualification: 'QESig',
      trustedListSequence: 9,
    });
    expect(entry!.trustService).toEqual({
      list: 'eu',
      territory: 'LU',
      provider: 'Test Provider',
      name: 'Test Service',
      status: 'granted',
    });
    const outcome = { input: 'order.xml', verification: { signatures: [entry] } } as FileOutcome;
    expect(asText(outcome)).toContain(
      'Qualified yes, a qualified signature (QESig)\n' +
        '     Service   Test Service, of Test Provider: granted on list 9 of LU',
    );
  });

  it("does not take a namesake of the issuer, or the signer's own certificate, for a service", async () => {
    const { subject } = new X509Certificate(authorities.intermediate.certificate);
    const namesake = await certify({
      key: await generateKey('ec'),
      subject: `/${subject.replaceAll('\n', '/')}`,
      extensions: 'basicConstraints=critical,CA:true',
      days: 1,
    });
    const services = [{ certificatePem: namesake.certificate }, signer];
    const [entry] = await verify(plain!, [{ services }]);
    expect(entry).toMatchObject({ verdict: 'INDETERMINATE', trustService: null });
  });

  it('gives no qualification to an entry that is not valid', async () => {
    const changed = Buffer.from(String(plain).replace('>17<', '>18<'));
    expect(await verify(changed, [{ services: [ca()] }])).toMatchObject([
      { verdict: 'INVALID', qualification: null, trustService: { status: 'granted' } },
    ]);
    const p7m = await sign(xml, { format: 'cades', packaging: 'enveloping' });
    expect(await verify(p7m, [{ services: [ca()] }])).toMatchObject([{ qualification: 'QESig' }]);
    expect(await verify(Buffer.concat([p7m, xml]), [{ services: [ca()] }])).toMatchObject([
      { verdict: 'INDETERMINATE', qualification: null },
    ]);
  });

  it('trusts a withdrawn service only for what a timestamp proves to be older', async () => {
    const lists = [{ services: [ca({ ...withdrawnTomorrow, history: [{}] }), qtst()] }];
    const now = inDays(2);
    expect(await verify(stamped!, lists, { now })).toMatchObject([
      { verdict: 'VALID', qualification: 'QESig', trustService: { status: 'granted' } },
    ]);
    const withdrawn = { qualification: null, trustService: { status: 'withdrawn' } };
    expect(await verify(plain!, lists, { now })).toMatchObject([
      { ...withdrawn, verdict: 'INDETERMINATE', reasons: [{ code: 'chain-untrusted' }] },
    ]);
    expect(await verify(plain!, lists, { now, roots: [signer.rootPem] })).toMatchObject([
      { ...withdrawn, verdict: 'VALID' },
    ]);
  });

  it('trusts what a service did before it was listed, but not as qualified', async () => {
    const lists = [{ services: [ca({ since: inDays(1) }), qtst()] }];
    expect(await verify(stamped!, lists, { now: inDays(2) })).toMatchObject([
      { verdict: 'VALID', qualification: null },
    ]);
  });

  it('trusts the list of a country outside the EU, but calls nothing on it qualified', async () => {
    const services = [
      { certificatePem: standIn.authorities.intermediate.certificate },
      { ...qtst(), certificatePem: onlineTsa.certificatePem },
    ];
    const entry = { verdict: 'VALID', qualification: null, trustService: { territory: 'CH' } };
    const lists = [{ territory: 'CH', type: 'CHlist', services }];
    expect(await verify(archived!, lists)).toMatchObject([entry, entry]);
  });

  it("takes a listed issuer's timestamps as proof, unless their own service is withdrawn", async () => {
    const issuer = { certificatePem: standIn.authorities.intermediate.certificate };
    expect(await verify(archived!, [{ services: [issuer] }])).toMatchObject([
      { qualification: 'QESig', provenTime: expect.any(String), qualifiedTime: false },
      { verdict: 'VALID', qualification: null },
    ]);
    expect(
      await verify(stamped!, [{ services: [ca(), qtst({ status: 'withdrawn' })] }]),
    ).toMatchObject([{ qualification: 'QESig', provenTime: null }]);
  });

  it("blames a timestamp's stale list, and not the signer, if the verdict rests on it", async () => {
    const stale = { territory: 'BE', nextUpdate: inDays(-8), services: [qtst()] };
    const now = inDays(2);
    const withdrawn = { services: [ca({ ...withdrawnTomorrow, history: [{}] })] };
    const [entry] = await verify(stamped!, [withdrawn, stale], { now });
    expect(codesOf(entry!)).toEqual(['trusted-list-stale', 'timestamp-untrusted']);
    expect(entry).toMatchObject({ trusted: false, qualification: null, provenTime: null });
    expect(await verify(stamped!, [{ services: [ca()] }, stale], { now })).toMatchObject([
      { verdict: 'VALID', validationTime: now.toISOString() },
    ]);
  });

  it('trusts no signer through a timestamp service', async () => {
    const [underTsa] = await verify(stamped!, [{ services: [ca({ type: 'TSA/QTST' })] }]);
    expect(underTsa).toMatchObject({ trustService: null, provenTime: expect.any(String) });
    expect(codesOf(underTsa!)).toEqual(['chain-untrusted']);
  });

  it('calls a timestamp qualified if its service was so then and still is', async () => {
    const timestampUnder = async (service: TestService, now = new Date()) => {
      const services = [{ ...service, certificatePem: onlineTsa.certificatePem }];
      const [, entry] = await verify(archived!, [{ services }], { now });
      return [entry!.verdict, entry!.qualification];
    };
    const national = { type: 'TSA', status: 'recognisedatnationallevel' };
    expect(await timestampUnder(qtst())).toEqual(['VALID', 'QTSA']);
    // Its certificate has expired by then.
    expect(await timestampUnder(qtst(), inDays(6))).toEqual(['VALID', 'QTSA']);
    expect(await timestampUnder(qtst(national))).toEqual(['VALID', null]);
    const grantedLater = qtst({ since: inDays(1), history: [national] });
    expect(await timestampUnder(grantedLater, inDays(2))).toEqual(['VALID', null]);
    const withdrawn = qtst({ ...withdrawnTomorrow, history: [{ type: 'TSA/QTST' }] });
    expect(await timestampUnder(withdrawn, inDays(2))).toEqual(['INDETERMINATE', null]);
  });

  it('counts a file as LTA if it has the validation data up to the services', async () => {
    const services = [
      { certificatePem: standIn.authorities.intermediate.certificate },
      { ...qtst(), certificatePem: onlineTsa.certificatePem },
    ];
    expect(await verify(archived!, [{ services }])).toMatchObject([
      { level: 'LTA', qualification: 'QESig', qualifiedTime: true },
      { qualification: 'QTSA' },
    ]);
  });

  it('stops relying on a list, or its list of lists, 7 days after its next update', async () => {
    const services = [ca()];
    const overdue = { services, nextUpdate: inDays(-7.1) };
    expect(await verify(plain!, [{ services, nextUpdate: inDays(-6.9) }])).toMatchObject([
      { qualification: 'QESig' },
    ]);
    const staleSets = [
      [overdue],
      [{ services, nextUpdate: null }],
      [{ services }, { pointers: [], nextUpdate: overdue.nextUpdate }],
    ];
    for (const lists of staleSets) {
      expect(await verify(plain!, lists)).toMatchObject([
        {
          verdict: 'INDETERMINATE',
          qualification: null,
          reasons: [{ code: 'trusted-list-stale' }],
        },
      ]);
    }
    expect(await verify(plain!, [overdue], { roots: [signer.rootPem] })).toMatchObject([
      { verdict: 'VALID', qualification: null },
    ]);
    const otherCountry = { territory: 'BE', nextUpdate: overdue.nextUpdate };
    expect(
      await verify(plain!, [otherCountry, { services }], { roots: [signer.rootPem] }),
    ).toMatchObject([{ qualification: 'QESig' }]);
  });

  it("takes OCSP answers from its provider's listed responders, and from no other outsider", async () => {
    const document = await sign(
      xml,
      { format: 'xades' },
      await standIn.issue({ extensions, sources: ['ocsp'] }),
    );
    const responder = await standIn.issueResponder({ issuer: authorities.root });
    const issuer = { certificatePem: standIn.authorities.intermediate.certificate };
    const listed = { certificatePem: responder.certificate, type: 'Certstatus/OCSP/QC' };
    const reasonsUnder = async (service: TestService, elsewhere: TestService[] = []) => {
      const lists = [{ services: [issuer, service] }, { territory: 'BE', services: elsewhere }];
      return codesOf((await verify(document, lists))[0]!);
    };
    standIn.responder = responder;
    onTestFinished(() => void (standIn.responder = undefined));
    expect(await reasonsUnder(listed)).toEqual([]);
    expect(await reasonsUnder({ ...listed, certificatePem: signer.rootPem })).toEqual([]);
    expect(await reasonsUnder({ ...listed, status: 'withdrawn' })).toEqual(['revocation-unknown']);
    expect(await reasonsUnder({ ...listed, type: 'TSA' }, [listed])).toEqual([
      'revocation-unknown',
    ]);
  });

  it('finds the certificate that a timestamp leaves out on the list', async () => {
    const timestamp: Parties['timestamp'] = async (digest) => {
      const query = await openssl(`ts -query -sha256 -digest ${digest.toString('hex')} -out out`);
      const reply = await opensslTimestampReply(tsa, query);
      const token = await openssl('ts -reply -in reply -token_out -out out', { reply });
      expect(token.includes(der(tsa.certificatePem))).toBe(false);
      return { token, time: new Date(), certificates: [] };
    };
    const key = await importPem(signer.privateKeyPem, signer.chainPem, new Date());
    const parties = { key, timestamp, sources: httpSources };
    const file = await signInProcess(xml, { format: 'xades', level: 'T' }, parties);
    expect(await verify(file, [{ services: [ca(), qtst()] }])).toMatchObject([
      { level: 'T', qualifiedTime: true, reasons: [] },
    ]);
    expect(await verify(file, [{ services: [ca(), qtst({ status: 'withdrawn' })] }])).toMatchObject(
      [{ provenTime: null }],
    );
  });

  it('is extended with what the list trusts: an issuer, a timestamp and a responder', async () => {
    const holder = await standIn.issue({ extensions, sources: ['ocsp'] });
    const file = await sign(xml, { format: 'xades', level: 'T' }, holder);
    const responder = await standIn.issueResponder({ issuer: authorities.root });
    standIn.responder = responder;
    onTestFinished(() => void (standIn.responder = undefined));
    const issuer = { certificatePem: standIn.authorities.intermediate.certificate };
    const listed = { certificatePem: responder.certificate, type: 'Certstatus/OCSP/QC' };
    const extendUnder = async (...services: TestService[]) => {
      const anchors = { trustedRoots: [], trustedLists: [await held({ services })] };
      const timestamp = () => expect.unreachable('It has its timestamp.');
      const parties = { ...anchors, timestamp, sources: httpSources, ownSources: httpSources };
      const document = await extendInProcess(file, { level: 'LT' }, parties);
      return (await verifyDocument({ document }, { ...anchors, now: new Date() })).signatures;
    };
    expect(await extendUnder(issuer, qtst(), listed)).toMatchObject([
      { level: 'LT', qualification: 'QESig', reasons: [] },
    ]);
    await expect(extendUnder(issuer, qtst())).rejects.toThrow('has not authorized');
    await expect(extendUnder({ ...issuer, status: 'withdrawn' }, qtst())).rejects.toMatchObject({
      reason: 'chain-untrusted',
    });
  });

  it('checks revocation below a service', async () => {
    const revoked = await standIn.issue({ extensions });
    standIn.revoke(revoked.certificatePem);
    const services = [{ certificatePem: standIn.authorities.intermediate.certificate }];
    const [entry] = await verify(await sign(xml, { format: 'xades' }, revoked), [{ services }]);
    expect(entry).toMatchObject({ verdict: 'INVALID', qualification: null });
    expect(codesOf(entry!)).toEqual(['certificate-revoked']);
  });
});
