import assert from 'node:assert/strict';
import { X509Certificate } from 'node:crypto';
import { type ApiClient, createTenant, operatorOf } from '../support/api-client.js';
import {
  createAuthorities,
  createTestIdentity,
  type TestIdentity,
} from '../support/openssl-pki.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { qcStatements, signedList, signerHash, type TestList } from '../support/trusted-list.js';
import { type Figure, millisecondsOf, percentile } from './figures.js';
import { memoryMibOf } from './meters.js';

const COUNTRIES = 25;
const SERVICES_EACH = 200;
const WARM_UP = 300;
const ROUNDS = 600;

/** Each has its own subject, and about the 3 KB that a real service takes with its history. */
async function nationalLists(issuerPem: string): Promise<TestList[]> {
  const model = await createTestIdentity({
    commonName: 'Service 00000',
    extensions: `nsComment=${'x'.repeat(900)}`,
  });
  const der = new X509Certificate(model.certificatePem).raw.toString('latin1');
  const rules = [{ qualifiers: ['QCQSCDStatusAsInCert'] }];
  const serviceNumber = (number: number) => {
    const name = `Service ${String(number).padStart(5, '0')}`;
    const own = Buffer.from(der.replace('Service 00000', name), 'latin1').toString('base64');
    const history = [{ name, rules, status: 'undersupervision', since: '2010-01-01' }];
    return { name, rules, history, certificatePem: number === 0 ? issuerPem : own };
  };
  return Array.from({ length: COUNTRIES }, (_, country) => ({
    territory: `X${String.fromCharCode(65 + country)}`,
    services: Array.from({ length: SERVICES_EACH }, (_, at) =>
      serviceNumber(country * SERVICES_EACH + at),
    ),
  }));
}

async function importLists(stack: Stack, operator: TestIdentity, issuerPem: string) {
  const national = await nationalLists(issuerPem);
  const pointers = national.map(({ territory }) => ({
    territory: territory!,
    url: `https://lists.example/${territory}.xml`,
    signers: [operator],
  }));
  for (const list of [{ pointers }, ...national]) {
    const content = (await signedList(list, operator)).toString('base64');
    const answer = await operatorOf(stack).post('/admin/v1/trusted-lists/eu/import', { content });
    assert.equal(answer.status, 200, String(answer.bytes));
  }
}

async function measure(stack: Stack, operator: TestIdentity): Promise<Figure[]> {
  const authorities = await createAuthorities('rsa');
  const issuerPem = authorities.intermediate.certificate;
  const extensions = qcStatements('qualified', 'qscd');
  const { privateKeyPem, chainPem } = await createTestIdentity({ extensions }, authorities);
  await importLists(stack, operator, issuerPem);

  const limits = { 'verify-key': 1_000_000, 'verify-org': 1_000_000 };
  const credential = { kind: 'pem', privateKey: privateKeyPem, certificates: chainPem };
  const byRoot = await createTenant(stack, { limits, credential });
  const byLists = await createTenant(stack, { limits });
  assert.equal((await byRoot.patch('/v1/settings', { trustedRoots: [issuerPem] })).status, 200);
  assert.equal((await byLists.patch('/v1/settings', { trustedLists: ['eu'] })).status, 200);
  const signed = await byRoot.download((await byRoot.sign(samplePdf())).body.id);
  const document = { content: signed.toString('base64') };
  const verify = (client: ApiClient, qualification: string | null) =>
    millisecondsOf(async () => {
      const { body } = await client.post('/v1/verifications', { document });
      assert.equal(body.verdict, 'VALID', JSON.stringify(body));
      assert.equal(body.signatures[0].qualification, qualification);
    });

  // Two new processes take turns, so that both meet the same noise.
  const bare = await stack.startApi({ QGW_TRUSTED_LISTS: '[]' });
  const holding = await stack.startApi();
  const [without, withLists]: [number[], number[]] = [[], []];
  for (let round = 0; round < WARM_UP + ROUNDS; round++) {
    without.push(await verify(byRoot.at(bare), null));
    withLists.push(await verify(byLists.at(holding), 'QESig'));
  }
  const [before, after] = [without, withLists].map((it) => percentile(it.slice(WARM_UP), 50));
  const memory = memoryMibOf(holding.pid, 'VmRSS') - memoryMibOf(bare.pid, 'VmRSS');
  return [
    { name: 'Verification with one root', value: before!, unit: 'ms' },
    { name: 'Verification with 5,000 services', value: after!, unit: 'ms' },
    { name: 'Time added', value: 100 * (after! / before! - 1), unit: '%', atMost: 10 },
    { name: 'Memory added to a process', value: memory, unit: 'MiB', atMost: 50 },
  ];
}

/** The same PDF, verified by a process that holds no lists and by one that holds 26. */
export async function measureTrustedLists() {
  const operator = await createTestIdentity({ keyType: 'ec' });
  const lists = [{ name: 'eu', signers: [signerHash(operator)] }];
  const stack = await startStack({ env: { QGW_TRUSTED_LISTS: JSON.stringify(lists) } });
  return measure(stack, operator).finally(() => stack.stop());
}
