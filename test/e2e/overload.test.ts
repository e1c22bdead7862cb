import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { memoryMibOf } from '../bench/meters.js';
import { type ApiClient, createTenant, form, type Tenant } from '../support/api-client.js';
import { lockWaiters, whileLocked } from '../support/held-lock.js';
import { begin, headOf } from '../support/raw-request.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { requestBody, REQUESTS } from '../support/signing-request-rig.js';
import { type Stack, startStack } from '../support/stack.js';

const MIB = 2 ** 20;
const FORM = 'multipart/form-data; boundary=b';
const JSON_START = '{"content":"';
const FILE_START = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n';

let stack: Stack;
let tenant: Tenant;

beforeAll(async () => {
  stack = await startStack();
  tenant = await createTenant(stack);
});
afterAll(() => stack.stop());

/** Declares a body, and answers the first thing that the server says. */
async function announce(client: ApiClient, bytes: number, line?: string) {
  const upload = begin(client, { 'Content-Length': bytes, Expect: '100-continue' }, line);
  return { ...upload, said: await upload.next() };
}

/** Declares two of the largest bodies, which is all that an organization may have on the way. */
async function fill(client: ApiClient) {
  const uploads = [await announce(client, 512 * MIB), await announce(client, 512 * MIB)];
  return {
    uploads,
    fits: uploads.every(({ said }) => said.includes('100 Continue')),
    hangUp: () => uploads.forEach(({ socket }) => socket.destroy()),
  };
}

const hasRoomAgain = (client: ApiClient) =>
  vi.waitFor(
    async () => {
      const { fits, hangUp } = await fill(client);
      hangUp();
      expect(fits).toBe(true);
    },
    { timeout: 20_000, interval: 100 },
  );

describe('an early refusal', () => {
  it.each([
    [401, { Authorization: 'Bearer wrong' }, 'POST /v1/documents'],
    [413, {}, 'POST /v1/api-keys'],
    [415, { 'Content-Type': 'text/plain' }, 'POST /v1/documents'],
  ])('%i reaches a client that sends everything before it reads', async (status, headers, line) => {
    const head = { ...headers, 'Content-Length': 20 * MIB, Connection: 'close' };
    const { send, next, socket } = begin(tenant, head, line);
    await send(Buffer.alloc(20 * MIB));
    expect(await next()).toContain(`HTTP/1.1 ${status}`);
    await once(socket.resume(), 'close');

    const asked = begin(tenant, { ...head, Expect: '100-continue' }, line);
    expect(await asked.next()).toMatch(new RegExp(`^HTTP/1.1 ${status}`));
    asked.socket.destroy();
  });

  it('in the middle of a form leaves the connection fit for the next request', async () => {
    const body = Buffer.from(FILE_START.replace('"file"', '"name"') + 'x'.repeat(20 * MIB));
    const { send, next } = begin(tenant, { 'Content-Type': FORM, 'Content-Length': body.length });
    await send(body);
    expect(await next()).toContain('HTTP/1.1 413');
    await send('GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n');
    expect(await next()).toContain('HTTP/1.1 200');
  });
});

describe('bytes in flight', () => {
  it("shed an organization's own uploads, and not its small calls or its neighbour's", async () => {
    const hog = await createTenant(stack);
    const first = await fill(hog);
    expect(first.fits).toBe(true);

    const second = await announce(hog, 2 * MIB);
    expect(second.said).toMatch(/^HTTP\/1.1 503.*retry-after: 2\r.*"code":9010/is);
    const bulk = await hog.withNewKey({ priority: 'bulk' });
    expect((await bulk.signHash()).status).toBe(503);
    expect((await hog.signHash()).status).toBe(200);
    await hasRoomAgain(tenant);

    const chunked = begin(hog, { 'Transfer-Encoding': 'chunked', Connection: 'close' });
    await chunked.send(`200000\r\n${JSON_START.padEnd(2 * MIB, 'A')}\r\n0\r\n\r\n`);
    expect(await chunked.next()).toContain('HTTP/1.1 503');

    first.hangUp();
    await hasRoomAgain(hog);
  });

  it('count against others only once they have arrived', async () => {
    const idle = [];
    for (let count = 0; count < 9; count++) {
      const other = await fill(await createTenant(stack, { credential: null }));
      expect(other.fits).toBe(true);
      for (const { send } of other.uploads) await send(' ');
      idle.push(other);
    }
    await hasRoomAgain(tenant);
    for (const { hangUp } of idle) hangUp();
  });

  it('are as many bodies as the memory for streaming them allows', async () => {
    const client = await createTenant(stack);
    const open = await Promise.all(Array.from({ length: 65 }, () => announce(client, 5 * MIB)));
    expect(open.filter(({ said }) => said.includes('HTTP/1.1 503'))).toHaveLength(1);
    for (const { socket } of open) socket.destroy();
    await hasRoomAgain(client);
  });

  it('are given back when a client hangs up, within its body or after it', async () => {
    const client = await createTenant(stack);
    const json = JSON.stringify({ content: Buffer.alloc(4 * MIB).toString('base64') });
    for (const [type, text, missing] of [
      ['application/json', json, 0],
      ['application/json', json, 1],
      [FORM, FILE_START + json, 1],
    ] as const) {
      const upload = begin(client, {
        'Content-Type': type,
        'Content-Length': text.length + missing,
        Expect: '100-continue',
      });
      expect(await upload.next()).toContain('100 Continue');
      await upload.send(text);
      upload.socket.destroy();
      await hasRoomAgain(client);
    }
    const file = new File([Buffer.alloc(3 * MIB, 'x')], 'a');
    expect(await client.create('/v1/documents', form({ file }))).toMatchObject({ size: 3 * MIB });
  });
});

describe('a PDF inside the JSON', () => {
  const INCLUDE = '?include=content';
  const signWithContent = (size: number) =>
    tenant.post(`/v1/signatures${INCLUDE}`, form({ file: new File([samplePdf({ size })], 'ü') }));

  it('is the signed file, whole, under an ETag that follows the signature', async () => {
    const { body } = await signWithContent(2 * MIB);
    expect(body.result.content).toBe((await tenant.download(body.id)).toString('base64'));
    const path = `/v1/signatures/${body.id}`;
    const read = await tenant.get(path + INCLUDE);
    expect(read.body).toEqual(body);

    const known = { 'If-None-Match': read.headers.get('ETag')! };
    expect((await tenant.get(path + INCLUDE, known)).status).toBe(304);
    await tenant.patch(path, { metadata: { content: '"}}' } });
    expect((await tenant.get(path + INCLUDE, known)).body.metadata).toEqual({ content: '"}}' });
    await tenant.delete(path);
    expect((await tenant.get(path + INCLUDE)).body.result).not.toHaveProperty('content');
  });

  it.runIf(process.platform === 'linux')(
    'is not held for a client that does not read',
    async () => {
      const { body } = await signWithContent(30 * MIB);
      const residentBytes = async () => {
        const status = await readFile(`/proc/${stack.apis[0]!.pid}/status`, 'utf8');
        return Number(/VmRSS:\s*(\d+)/.exec(status)![1]) * 1024;
      };
      const before = await residentBytes();
      const line = `GET /v1/signatures/${body.id}${INCLUDE}`;
      const readers = Array.from({ length: 12 }, () => begin(tenant, {}, line));
      for (const answer of await Promise.all(readers.map(({ next }) => next()))) {
        expect(answer).toContain('HTTP/1.1 200');
      }
      await sleep(500);
      expect((await residentBytes()) - before).toBeLessThan((readers.length * 30 * MIB) / 2);
      for (const { socket } of readers) socket.destroy();
    },
  );
});

describe("an organization's requests that Postgres holds up", () => {
  // Its statements would wait for the same locks.
  beforeAll(() => stack.workers[0]!.kill());

  it.each([
    ['changes of a template', 'templates', 1, (path: string) => ['PATCH', path, { name: 'New' }]],
    [
      'new credentials',
      'credentials',
      1,
      () => ['POST', '/v1/credentials', { kind: 'sandbox', keyType: 'ec' }],
    ],
    ['lists', 'documents', 4, () => ['GET', '/v1/documents']],
    ['uploads', 'documents', 4, () => ['POST', '/v1/documents', { content: 'AAAA' }]],
    ['signing requests', 'signing_requests', 4, () => ['POST', REQUESTS, requestBody()]],
  ])('leave the pool to others: %s', async (_, table, connections, callOf) => {
    const hog = await createTenant(stack);
    const { id } = await hog.create('/v1/templates', { name: 'Busy' });
    const call = callOf(`/v1/templates/${id}`) as [string, string, object?];
    const answers = await whileLocked(stack, `LOCK ${table}`, async () => {
      const open = Array.from({ length: 30 }, () => hog.call(...call));
      await vi.waitFor(async () => expect(await lockWaiters(stack)).toBeGreaterThan(0), 5000);
      await sleep(300);
      expect((await tenant.get('/v1/api-keys')).status).toBe(200);
      const held = await stack.sql(
        `SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query ~ $1`,
        [`${table}|workspaces`],
      );
      expect(held.length).toBeLessThanOrEqual(connections);
      return open;
    });
    expect((await Promise.all(answers)).filter(({ status }) => status >= 300)).toEqual([]);
  });

  it('leave connections for admission: lists of more organizations than the pool has', async () => {
    const hogs = await Promise.all(
      Array.from({ length: 11 }, () => createTenant(stack, { credential: null })),
    );
    const lists = (hog: Tenant) => Array.from({ length: 5 }, () => hog.get('/v1/verifications'));
    const untilWaiting = (count: number) =>
      vi.waitFor(async () => expect(await lockWaiters(stack)).toBe(count), 5000);
    const answers = await whileLocked(stack, 'LOCK verifications', async () => {
      const open = lists(hogs[0]!);
      await untilWaiting(4);
      open.push(...lists(hogs[1]!));
      await untilWaiting(5);
      expect((await tenant.get('/v1/api-keys')).status).toBe(200);
      open.push(...hogs.slice(2).flatMap(lists));
      await untilWaiting(6);
      expect((await tenant.signHash({}, { Prefer: 'respond-async' })).status).toBe(202);
      expect(await lockWaiters(stack)).toBe(6);
      return open;
    });
    expect((await Promise.all(answers)).filter(({ status }) => status !== 200)).toEqual([]);
  });

  it('leave the pool to others: downloads of more organizations than it has connections', async () => {
    const file = new File([Buffer.alloc(MIB + 1)], 'a');
    const hogs = await Promise.all(
      Array.from({ length: 13 }, async () => {
        const hog = await createTenant(stack, { credential: null });
        const { id } = await hog.create('/v1/documents', form({ file }));
        return () => hog.get(`/v1/documents/${id}/content`);
      }),
    );
    const answers = await whileLocked(stack, 'LOCK content_segments', async () => {
      const open = hogs.map((download) => download());
      await vi.waitFor(async () => expect(await lockWaiters(stack)).toBeGreaterThan(2), 5000);
      expect((await tenant.get('/v1/api-keys')).status).toBe(200);
      expect(await lockWaiters(stack)).toBe(3);
      return open;
    });
    for (const { bytes } of await Promise.all(answers)) expect(bytes).toHaveLength(MIB + 1);
  });
});

it('ends pipelined requests whose client hangs up, so that they hold up no stop', async () => {
  const api = await stack.startApi();
  const line = 'GET /v1/documents';
  await whileLocked(stack, 'LOCK documents', async () => {
    const { socket, send } = begin(tenant.at(api), {}, line);
    await send(headOf(tenant, line).repeat(19));
    await vi.waitFor(async () => expect(await lockWaiters(stack)).toBeGreaterThan(1), 5000);
    socket.destroy();
    await vi.waitFor(() => expect(api.logs().match(/hung-up/g)).toHaveLength(20), 5000);
  });
  expect(await api.stop()).toBe(0);
  expect(api.logs()).not.toContain('MaxListeners');
});

describe.concurrent('a slow client', () => {
  const TIMED_OUT = /^HTTP\/1.1 408.*"code":9001/s;

  it('gets a 408 when its body stops', async () => {
    const { send, next } = begin(tenant, { 'Content-Type': FORM, 'Content-Length': 9 * MIB });
    await send(FILE_START + 'x'.repeat(MIB));
    const answer = await next();
    expect(answer).toMatch(TIMED_OUT);
    expect(answer).toContain('stopped arriving');
  });

  it.each([0, 8])('gets a 408 when its body trickles after %i MiB', async (quick) => {
    const { socket, send, next } = begin(tenant, { 'Content-Length': 9 * MIB });
    await send(JSON_START + 'A'.repeat(quick * MIB));
    const drip = setInterval(() => socket.write(' '), 500);
    const answer = await next().finally(() => clearInterval(drip));
    expect(answer).toMatch(TIMED_OUT);
    expect(answer).toContain('16 KiB a second');
  });

  it('gets a 408 when its headers do not end', async () => {
    const socket = connect(Number(new URL(tenant.url).port), '127.0.0.1');
    socket.write('POST /v1/documents HTTP/1.1\r\n');
    expect((await socket.toArray()).join('')).toMatch(TIMED_OUT);
  });

  it('is served if it keeps the pace', async () => {
    const [piece, end] = ['x'.repeat(32 * 1024), '\r\n--b--\r\n'];
    const length = FILE_START.length + 18 * piece.length + end.length;
    const { send, next } = begin(tenant, { 'Content-Type': FORM, 'Content-Length': length });
    await send(FILE_START);
    for (let second = 0; second < 18; second++) await Promise.all([send(piece), sleep(1000)]);
    await send(end);
    expect(await next()).toContain('HTTP/1.1 201');
  });

  it.runIf(process.platform === 'linux')('holds little memory while it reads nothing', async () => {
    const api = await stack.startApi();
    const client = (await createTenant(stack)).at(api);
    const content = randomBytes(16 * MIB);
    const { id } = await client.create('/v1/documents', form({ file: new File([content], 'a') }));
    const path = `/v1/documents/${id}/content`;
    const before = memoryMibOf(api.pid, 'VmRSS');

    const readers = Array.from({ length: 100 }, () => begin(client, {}, `GET ${path}`));
    for (const { next } of readers) expect(await next()).toContain('HTTP/1.1 200');
    // It takes turns with the others, so they have filled their sockets by the time that it ends.
    expect((await client.get(path)).bytes.equals(content)).toBe(true);
    expect(memoryMibOf(api.pid, 'VmRSS') - before).toBeLessThan(150);
    for (const { socket } of readers) socket.destroy();
  });

  it('is cut off when it stops taking a download', async () => {
    const file = new File([Buffer.alloc(32 * MIB)], 'a');
    const { id } = await tenant.create('/v1/documents', form({ file }));
    const { socket, next } = begin(tenant, {}, `GET /v1/documents/${id}/content`);
    const requestId = /x-request-id: (\S+)/i.exec(await next())![1];
    const cutOff = new RegExp(`${requestId}.*hung-up`);
    await vi.waitFor(() => expect(stack.apis[0]!.logs()).toMatch(cutOff), 50_000);
    socket.destroy();
  });
});
