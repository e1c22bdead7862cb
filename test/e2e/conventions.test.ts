import { createHash, randomBytes } from 'node:crypto';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Answer, ApiClient, createTenant, form, type Tenant } from '../support/api-client.js';
import { begin } from '../support/raw-request.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { describeRequestForms } from './request-form-cases.js';

const content = samplePdf().toString('base64');
const file = new File([samplePdf()], 'a.pdf');

let stack: Stack;
let tenant: Tenant;
let stranger: ApiClient;

beforeAll(async () => {
  stack = await startStack();
  tenant = await createTenant(stack, { tier: 'platform', limits: { backlog: 7 } });
  stranger = new ApiClient(tenant.url);
});
afterAll(() => stack?.stop());

function expectError({ status, body, headers }: Answer, expected: number, code: number) {
  expect([status, body.code], body.message).toEqual([expected, code]);
  expect(Object.keys(body)).toEqual(['error', 'code', 'name', 'message', 'details', 'requestId']);
  expect(body.requestId).toMatch(/^req_/);
  expect(headers.get('x-request-id')).toBe(body.requestId);
}

describe('authentication', () => {
  it('takes the key with or without Bearer, and tells it who it is', async () => {
    const { body } = await stranger.get('/v1/me', { Authorization: tenant.secret! });
    expect(body).toEqual({
      organization: { id: tenant.organizationId, name: 'Test organization', tier: 'platform' },
      workspace: { id: tenant.workspaceId, name: 'Default' },
      apiKey: {
        id: tenant.apiKeyId,
        name: 'First key',
        role: 'admin',
        priority: 'interactive',
        asyncDefault: false,
        expiresSecondsDefault: null,
      },
      limits: expect.objectContaining({ 'sign-key': 6000, 'sign-key-burst': 300, backlog: 7 }),
      storageBytes: 0,
      signaturesThisMonth: 0,
    });
  });

  it('refuses a missing or unknown key, and keeps keys and the admin token apart', async () => {
    const unknown = { Authorization: `Bearer qgw_${'0'.repeat(48)}` };
    expectError(await stranger.get('/v1/me'), 401, 9002);
    expectError(await stranger.get('/v1/me', unknown), 401, 9002);
    expectError(await stranger.get('/v1/me', { Authorization: stack.adminToken }), 401, 9002);
    expectError(
      await tenant.post('/admin/v1/organizations', { name: 'a', tier: 'free' }),
      401,
      9002,
    );
  });

  it('has no admin API without an admin token', async () => {
    const api = await stack.startApi({ QGW_ADMIN_TOKEN: '' });
    expectError(await stranger.at(api).post('/admin/v1/organizations', {}), 404, 9004);
    await api.stop();
  });
});

describe('bad input', () => {
  it.each<[string, unknown]>([
    ['document', {}],
    ['document', { document: [] }],
    ['colour', { document: { content }, colour: 'red' }],
    ['constructor', { document: { content }, constructor: 1 }],
    ['__proto__', `{"document":{"content":"${content}"},"__proto__":{"a":1}}`],
    ['document.size', { document: { content, size: 1 } }],
    ['document.content', { document: { content: 'not base64!' } }],
    ['document.content', { document: { content: `YQ==${content}` } }],
    ['document.name', { document: { content, name: 'a\0b' } }],
    ['reason', { document: { content }, reason: '\ud800' }],
    ['level', { document: { content }, level: 'T' }],
    ['expiresInSeconds', { document: { content }, expiresInSeconds: 59 }],
    ['expiresInSeconds', { document: { content }, expiresInSeconds: '60' }],
    ['metadata', { document: { content }, metadata: { a: 1 } }],
    ['metadata', { document: { content }, metadata: { 'a\0': 'b' } }],
    ['metadata', { document: { content }, metadata: { ...Array(21).fill('a') } }],
    ['body', '{"document":'],
    ['body', '[]'],
    ['body', '['.repeat(100_000)],
    ['body', `[${'0,'.repeat(1_000_000)}0]`],
    ['body', Buffer.from('{"reason":"\xe9"}', 'latin1')],
    ['file', form({ reason: 'a' })],
    ['file', form({ file: [file, file] })],
    ['reason', form({ file, reason: ['a', 'b'] })],
    ['metadata', form({ file, metadata: '{' })],
    ['colour', form({ file, colour: 'red' })],
  ])('is a 400 that names %s (%#)', async (field, body) => {
    const answer = await tenant.post('/v1/signatures', body);
    expectError(answer, 400, 9001);
    expect(answer.body.details.fields).toEqual([{ field, message: expect.any(String) }]);
  });

  it.each([
    'limit=201',
    'limit=x',
    'after=x',
    'status=finished',
    'createdAfter=2026-02-30',
    'a=1',
    'reference=%00',
  ])('refuses the query %s', async (query) => {
    const answer = await tenant.get(`/v1/signatures?${query}`);
    expectError(answer, 400, 9001);
    expect(answer.body.details.fields[0].field).toBe(query.split('=')[0]);
  });

  it("gives the framework's own errors the same shape", async () => {
    const post = (type: string, body: string) =>
      tenant.post('/v1/signatures', body, { 'Content-Type': type });
    expectError(await tenant.get('/nowhere'), 404, 9004);
    expectError(await tenant.get('/v1/signatures/%00'), 404, 9004);
    expectError(await tenant.get(`/v1/signatures/${'a'.repeat(500)}`), 404, 9004);
    expectError(await tenant.get('/v1/signatures/%zz'), 400, 9001);
    expectError(await tenant.get('/v1/me', { Big: 'a'.repeat(20_000) }), 400, 9001);
    expectError(await post('text/plain', '%PDF'), 415, 9001);
    expectError(await post('multipart/form-data', 'a'), 400, 9001);
    const cutOff = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n%PDF';
    expectError(await post('multipart/form-data; boundary=b', cutOff), 400, 9001);

    const socket = connect(Number(new URL(tenant.url).port), '127.0.0.1').end('NONSENSE\r\n\r\n');
    expect(await text(socket)).toMatch(/^HTTP\/1.1 400 .*"code":9001/s);
  });

  it('names the limit that a request is past', async () => {
    const { socket, next } = begin(tenant, { 'Content-Length': 512 * 2 ** 20 + 1 });
    expect(await next()).toMatch(/^HTTP\/1.1 413.*"code":9007.*512 MiB/s);
    socket.destroy();
  });

  it.each<[string, unknown]>([
    ['body has a key of more than 2,000 bytes', { ['k'.repeat(16_400)]: 1 }],
    ['metadata has a key of more than', form({ file, metadata: `{"${'k'.repeat(16_400)}":1}` })],
    ['document is nested more than 16 deep', form({ file, document: '['.repeat(17) })],
    ['a name of 1 to 100 characters', form({ file, ['k'.repeat(101)]: '1' })],
    ['a name of 1 to 100 characters', form({ file, ['k'.repeat(16_400)]: '1' })],
    ['body has more than 2,050 parts', form({ file, reason: Array(2050).fill('a') })],
    ['name must be at most 255', form({ file: new File(['%PDF'], 'n'.repeat(70_000)) })],
  ])('names the limit: %s (%#)', async (message, body) => {
    const answer = await tenant.post('/v1/signatures', body);
    expectError(answer, 400, 9001);
    expect(answer.body.message).toContain(message);
  });

  it('reads little from someone who has not signed in', async () => {
    const signIn = (accents: number) =>
      stranger.post('/dashboard/api/session', { email: '\u0301'.repeat(accents), password: 'a' });
    expect((await signIn(5000)).body.message).toContain('at most 254 characters');
    const answer = await signIn(10_000);
    expectError(answer, 413, 9007);
    expect(answer.body.message).toContain('16 KiB');
  });

  it('refuses a trusted root past its size', async () => {
    const root = `-----BEGIN CERTIFICATE-----${'A'.repeat(44_000)}-----END CERTIFICATE-----`;
    const answer = await tenant.patch('/v1/settings', { addTrustedRoots: [root] });
    expectError(answer, 400, 9001);
    expect(answer.body.message).toContain('more than 32 KiB');
  });

  it('does not quote a long URL whole', async () => {
    const answer = await tenant.get(`/v1/signatures/%zz${'a'.repeat(10_000)}`);
    expectError(answer, 400, 9001);
    expect(answer.bytes.length).toBeLessThan(1000);
  });

  it('takes a body in thousands of chunks whole, and refuses endless tiny ones', async () => {
    const inChunksOfOne = async (body: string) => {
      const { socket, send, next } = begin(tenant, { 'Transfer-Encoding': 'chunked' });
      await send(`${body.replace(/./g, '1\r\n$&\r\n')}0\r\n\r\n`);
      return next().finally(() => socket.destroy());
    };
    const bytes = randomBytes(10_000);
    expect(await inChunksOfOne(JSON.stringify({ content: bytes.toString('base64') }))).toContain(
      createHash('sha256').update(bytes).digest('hex'),
    );
    expect(await inChunksOfOne(' '.repeat(110_000))).toContain('chunks of 64 bytes or more');
  });

  it('reads JSON that starts with a byte order mark', async () => {
    const body = `\ufeff${JSON.stringify({ document: { content } })}`;
    expect((await tenant.post('/v1/signatures', body)).status).toBe(200);
  });
});

describeRequestForms(() => stack);

describe('every process', () => {
  it('honours If-None-Match', async () => {
    const path = `/v1/signatures/${(await tenant.sign()).body.id}`;
    for (const url of [path, `${path}/content`, '/v1/me']) {
      const etag = (await tenant.get(url)).headers.get('etag')!;
      const again = await tenant.get(url, { 'If-None-Match': `"other", W/${etag}` });
      expect([again.status, again.bytes.length]).toEqual([304, 0]);
      expect((await tenant.get(url, { 'If-None-Match': '"other"' })).status).toBe(200);
    }
  });

  it('serves its probes, and logs lines of JSON that carry the request id', async () => {
    for (const role of [stack.apis[0]!, stack.workers[0]!]) {
      expect((await stranger.at(role).get('/healthz')).status).toBe(200);
      expect((await stranger.at(role).get('/readyz')).status).toBe(200);
    }
    const requestId = (await tenant.get('/v1/me')).headers.get('x-request-id');
    const lines = () =>
      stack.apis[0]!.logs()
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line));
    await expect
      .poll(() => lines().find((line) => line.requestId === requestId))
      .toMatchObject({ route: '/v1/me', status: 200, apiKeyId: tenant.apiKeyId });
  });

  it('serves an OpenAPI document whose references resolve, and docs that need no other host', async () => {
    const { body, bytes } = await stranger.get('/openapi.json');
    expect(Object.keys(body.paths['/v1/signatures'].post.responses)).toEqual([
      '200',
      '202',
      ...['400', '401', '403', '409', '413', '422', '429', '503'],
      'default',
    ]);
    const references = [...bytes.toString().matchAll(/"#\/components\/schemas\/(\w+)"/g)];
    expect(references.length).toBeGreaterThan(10);
    for (const [, name] of references) expect(body.components.schemas).toHaveProperty(name!);

    const page = (await stranger.get('/docs')).bytes.toString();
    const assets = [...page.matchAll(/(?:src|href)=["']([^"']+)/g)].map(
      ([, link]) => new URL(link!, `${tenant.url}/docs`),
    );
    expect(assets.length).toBeGreaterThan(2);
    for (const asset of assets) {
      expect(asset.origin).toBe(tenant.url);
      expect((await fetch(asset)).status).toBe(200);
    }
  });
});
