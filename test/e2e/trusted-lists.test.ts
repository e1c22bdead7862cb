import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { Quillgate } from '#client';
import { ApiClient, createTenant, operatorOf, type Tenant } from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import { createTestIdentity, type TestIdentity } from '../support/openssl-pki.js';
import { RevocationStandIn } from '../support/openssl-revocation.js';
import { TIMESTAMPING, TimestampStandIn } from '../support/openssl-tsa.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import {
  qcStatements,
  signedList,
  signerHash,
  type TestList,
  type TestPeriod,
} from '../support/trusted-list.js';

const ADMIN = '/admin/v1/trusted-lists';
const SOON = { timeout: 10_000, interval: 200 };

/** By path. A number is a status to answer with, and a promise of one delays the answer. */
const published = new Map<string, Buffer | number | Promise<number>>();
const requests: string[] = [];
const server = createServer((request, response) => void serve(request, response));

async function serve({ url, headers }: IncomingMessage, response: ServerResponse) {
  const file = (await published.get(url!)) ?? 404;
  if (typeof file === 'number') response.writeHead(file).end();
  else {
    const etag = `"${createHash('sha256').update(file).digest('hex')}"`;
    if (headers['if-none-match'] === etag) response.writeHead(304).end();
    else response.writeHead(200, { etag }).end(file);
  }
  requests.push(`${url} ${response.statusCode}`);
}

let origin: string;
let pki: RevocationStandIn;
let authority: TimestampStandIn;
let stack: Stack;
let operator: ApiClient;
let tenant: Tenant;
let signed: string;
let answerForBelgium: (status: number) => void;
/** The first is configured, and pivots lead from it to the third. The fourth signs national lists. */
let first: TestIdentity, second: TestIdentity, third: TestIdentity, national: TestIdentity;

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  pki = await RevocationStandIn.start();
  const signer = (commonName: string) => createTestIdentity({ keyType: 'ec', commonName });
  [first, second, third, national] = await Promise.all([
    signer('First'),
    signer('Second'),
    signer('Third'),
    signer('National'),
  ]);
  published.set('/pivot-1.xml', await listOfLists({ sequence: 1 }, first, second));
  published.set('/pivot-2.xml', await listOfLists({ sequence: 2 }, second, third));
  published.set('/eu.xml', await listOfLists({ sequence: 3 }, third));
  published.set('/LU.xml', await luxembourg(5));
  published.set('/BE.xml', new Promise((resolve) => (answerForBelgium = resolve)));

  authority = await TimestampStandIn.start(await pki.issue({ extensions: TIMESTAMPING }));
  stack = await startStack({
    apis: 2,
    env: {
      QGW_TSA_URL: authority.url,
      QGW_OUTBOUND_ALLOW: '127.0.0.1/32',
      QGW_TRUSTED_LISTS: settingFor(first),
    },
  });
  operator = operatorOf(stack);
  const identity = await pki.issue({ extensions: qcStatements('qualified', 'qscd', 'esign') });
  tenant = await createTenant(stack, {
    credential: {
      kind: 'pem',
      privateKey: identity.privateKeyPem,
      certificates: identity.chainPem,
    },
  });
  signed = (await tenant.download((await tenant.sign()).body.id)).toString('base64');
});
afterAll(async () => {
  await stack?.stop();
  await Promise.all([pki?.stop(), authority?.stop()]);
  server.close();
});

function settingFor(signer: TestIdentity) {
  const signers = [signerHash(signer)];
  return JSON.stringify([
    { name: 'eu', url: `${origin}/eu.xml`, signers },
    { name: 'offline', signers },
  ]);
}

function listOfLists(list: TestList, signer: TestIdentity, next = signer, states = ['LU', 'BE']) {
  const pointers = ['EU', ...states].map((territory) => ({
    territory,
    url: `${origin}/${territory}.xml`,
    signers: [territory === 'EU' ? next : national],
  }));
  const pivots = ['missing', 'pivot-2', 'pivot-1'].map((name) => `${origin}/${name}.xml`);
  return signedList({ pointers, pivots, ...list }, signer);
}

function luxembourg(sequence: number, period: TestPeriod = {}, signer = national) {
  const service = { certificatePem: pki.authorities.intermediate.certificate, ...period };
  return signedList({ sequence, services: [service] }, signer);
}

function byTerritory(rows: any[], name = 'eu') {
  return Object.fromEntries(
    rows.filter((row) => row.name === name).map((row) => [row.territory, row]),
  );
}

const held = async (name?: string) => byTerritory((await operator.get(ADMIN)).body.data, name);

async function refresh(name = 'eu') {
  const { status, body } = await operator.post(`${ADMIN}/${name}/refresh`);
  expect(status, body.message).toBe(200);
  return byTerritory(body.data, name);
}

function importList(name: string, file: Buffer) {
  return operator.post(`${ADMIN}/${name}/import`, { content: file.toString('base64') });
}

async function verify(client: ApiClient = tenant) {
  const { status, body } = await client.post('/v1/verifications', {
    document: { content: signed },
  });
  expect(status, body.message).toBe(200);
  return body.signatures[0];
}

function command(...args: string[]) {
  return runCommand(args, { ...stack.env, QGW_URL: operator.url });
}

it('fetches by itself, follows pivots past a missing one, and goes on without a country', async () => {
  await vi.waitFor(async () => expect(Object.keys(await held())).toContain('LU'), SOON);
  answerForBelgium(503);
  await vi.waitFor(async () => {
    expect(await held()).toMatchObject({
      EU: { sequence: 3, services: 0, error: null },
      LU: { sequence: 5, services: 1, nextUpdate: expect.any(String), error: null },
      BE: { sequence: null, error: expect.stringContaining('503') },
    });
    const waits = await stack.sql(
      `SELECT part, round(extract(epoch FROM due_at - now()) / 900)::int * 15 AS minutes
     FROM trusted_list_sources ORDER BY part`,
    );
    expect(waits.map(({ minutes }) => minutes)).toEqual([360, 15, 360]);
  }, SOON);
  expect(requests.toSorted()).toEqual([
    '/BE.xml 503',
    '/LU.xml 200',
    '/eu.xml 200',
    '/missing.xml 404',
    '/pivot-1.xml 200',
    '/pivot-2.xml 200',
  ]);

  const scraper = new ApiClient(stack.workers[0]!.url, stack.env.QGW_METRICS_TOKEN);
  const metrics = (await scraper.get('/metrics')).bytes.toString();
  expect(metrics.match(/(?<=^quillgate_trusted_list_failing).*/gm)).toEqual([
    '{list="eu",territory="EU"} 0',
    '{list="eu",territory="LU"} 0',
    '{list="eu",territory="BE"} 1',
    '{list="offline",territory=""} 1',
  ]);
  const due = Date.parse((await held()).LU.nextUpdate) / 1000;
  expect(metrics).toContain(`next_update_timestamp_seconds{list="eu",territory="LU"} ${due}`);
});

it('asks only for what has changed', async () => {
  published.set('/BE.xml', await signedList({ territory: 'BE' }, national));
  requests.length = 0;
  expect((await refresh()).BE).toMatchObject({ sequence: 1, error: null });
  expect(requests.toSorted()).toEqual(['/BE.xml 200', '/LU.xml 304', '/eu.xml 304']);
});

it('finds a signature qualified once its workspace trusts the list', async () => {
  expect(await verify()).toMatchObject({ verdict: 'INDETERMINATE', qualification: null });
  const sdk = new Quillgate({ url: tenant.url, apiKey: tenant.secret! });
  const names: string[] = [];
  for await (const { name } of sdk.trustedLists.list()) names.push(name);
  expect(names).toEqual(['eu', 'offline']);

  const unknown = await tenant.patch('/v1/settings', { trustedLists: ['europe'] });
  expect(unknown.status).toBe(400);
  expect(unknown.body.message).toMatch(/"europe".*eu, offline/);
  expect((await sdk.settings.update({ trustedLists: ['eu', 'eu'] })).trustedLists).toEqual(['eu']);

  const listed = {
    qualification: 'QESig',
    trustService: { list: 'eu', territory: 'LU', provider: 'Test Provider', status: 'granted' },
  };
  expect(await verify()).toMatchObject({ verdict: 'VALID', ...listed });
  expect((await tenant.get('/v1/credentials')).body.data).toMatchObject([listed]);
});

it('extends a signature whose issuer only the list trusts', async () => {
  const sdk = new Quillgate({ url: tenant.url, apiKey: tenant.secret! });
  // The worker may see the lists a moment after the API.
  const extend = () => sdk.extend(Buffer.from(signed, 'base64'), { level: 'LTA' });
  const { content } = await vi.waitFor(extend, SOON);
  const { signatures } = await sdk.verify(content);
  expect(signatures[0]).toMatchObject({ level: 'LTA', verdict: 'VALID', qualification: 'QESig' });
});

it.each([
  ['a rollback', () => luxembourg(4), /sequence number 4/],
  ['a wrong signer', () => luxembourg(6, {}, third), /neither configured nor listed/],
  ["another country's list", () => published.get('/BE.xml') as Buffer, /gave BE's list/],
  ['an error page', () => Buffer.from('<html>Sorry</html>'), /another kind of XML/],
  ['an endless file', () => Buffer.alloc(33 * 2 ** 20), /larger than 32 MiB/],
])('keeps the last good list after %s', async (_, make, error) => {
  published.set('/LU.xml', await make());
  expect(await refresh()).toMatchObject({
    LU: { sequence: 5, services: 1, error: expect.stringMatching(error) },
    BE: { error: null },
  });
  expect((await verify()).qualification).toBe('QESig');
});

it('tells a second API process of a withdrawal, while a retired signer is refused', async () => {
  const elsewhere = tenant.at(stack.apis[1]!);
  const credential = async () =>
    (await elsewhere.get(`/v1/credentials/${tenant.credential.id}`)).body;
  await vi.waitFor(async () => expect((await credential()).qualification).toBe('QESig'), SOON);

  published.set('/eu.xml', await listOfLists({ sequence: 9 }, second));
  const withdrawal = { status: 'withdrawn', since: '2020-01-01T00:00:00Z' };
  published.set('/LU.xml', await luxembourg(6, withdrawal));
  expect(await refresh()).toMatchObject({
    EU: { sequence: 3, error: expect.stringContaining(signerHash(second)) },
    LU: { sequence: 6, error: null },
  });
  const withdrawn = { qualification: null, trustService: { status: 'withdrawn' } };
  await vi.waitFor(async () => expect(await credential()).toMatchObject(withdrawn), SOON);
  expect(await verify(elsewhere)).toMatchObject({ verdict: 'INDETERMINATE', ...withdrawn });
});

it('drops a country that leaves the list of lists', async () => {
  published.set('/eu.xml', await listOfLists({ sequence: 4 }, third, third, ['LU']));
  expect(Object.keys(await refresh())).toEqual(['EU', 'LU']);
});

it('prints the setting for a URL, with the signers to find in the notice', async () => {
  const { code, output } = await command('admin', 'trusted-lists', `${origin}/eu.xml`);
  expect(code, output).toBe(0);
  expect(output).toContain('https://journal.example/notice');
  expect(output.split('earlier signers')[1]).toContain(signerHash(first));
  expect(JSON.parse(/QGW_TRUSTED_LISTS='(.*)'/.exec(output)![1]!)).toEqual([
    { name: 'eu', url: `${origin}/eu.xml`, signers: [signerHash(third)] },
  ]);
});

it('imports files in any order, and fetches nothing for a name without a URL', async () => {
  requests.length = 0;
  const refused = await importList('offline', published.get('/eu.xml') as Buffer);
  expect(refused.status).toBe(422);
  expect(refused.body).toMatchObject({ code: 9005, details: { reason: 'signer-unlisted' } });
  const early = await importList('offline', published.get('/LU.xml') as Buffer);
  expect(early.body.message).toContain('no list of lists is held');
  expect((await importList('other', Buffer.from('a'))).status).toBe(404);

  const folder = await temporaryFolder();
  const files = {
    // White space after the root is not signed. It makes this list larger than most bodies may be.
    'LU.xml': Buffer.concat([await luxembourg(7), Buffer.alloc(2 ** 21, ' ')]),
    'BE.xml': published.get('/BE.xml'),
    'eu.xml': published.get('/eu.xml'),
    'notes.xml': Buffer.from('notes'),
    'pivot-2.xml': published.get('/pivot-2.xml'),
    'pivot-1.xml': published.get('/pivot-1.xml'),
  };
  const paths = Object.entries(files).map(([name, file]) => {
    writeFileSync(join(folder.path, name), file as Buffer);
    return join(folder.path, name);
  });
  const { code, output } = await command('admin', 'trusted-lists', 'import', 'offline', ...paths);
  await folder.remove();
  expect(code).toBe(1);
  expect(output.split('Not imported:')[1]!.match(/[\w-]+\.xml/g)).toEqual(['notes.xml', 'BE.xml']);
  expect(await refresh('offline')).toMatchObject({ EU: { sequence: 4 }, LU: { sequence: 7 } });
  expect(requests).toEqual([]);

  await tenant.patch('/v1/settings', { trustedLists: ['offline'] });
  expect(await verify()).toMatchObject({
    qualification: 'QESig',
    trustService: { list: 'offline' },
  });
});

it("has the doctor pass what is held, and name a country's fault", async () => {
  published.set('/LU.xml', 500);
  await refresh();
  const { output } = await command('doctor');
  expect(output).toMatch(/^FAILED +Trusted list eu .*LU: .*500/m);
  expect(output).toMatch(/^ok +Trusted list offline +Lists held: 2/m);
});

it('stops counting what rested on a signer that has left the setting', async () => {
  const changed = await stack.startApi({ QGW_TRUSTED_LISTS: settingFor(national) });
  expect(await verify(tenant.at(changed))).toMatchObject({ trusted: false, trustService: null });

  // The old lists neither block a lower number nor come back with it.
  const fresh = (await listOfLists({ sequence: 1 }, national)).toString('base64');
  await operator.at(changed).post(`${ADMIN}/offline/import`, { content: fresh });
  const rows = byTerritory((await operator.at(changed).get(ADMIN)).body.data, 'offline');
  expect(Object.values(rows)).toMatchObject([{ territory: 'EU', sequence: 1 }]);
});
