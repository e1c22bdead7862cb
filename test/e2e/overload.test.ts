import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type ApiClient, createTenant, form, type Tenant } from '../support/api-client.js';
import { type Stack, startStack } from '../support/stack.js';

const MIB = 2 ** 20;
const FORM = 'multipart/form-data; boundary=b';
const FILE_START = '--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n';

let stack: Stack;
let tenant: Tenant;

beforeAll(async () => {
  stack = await startStack();
  tenant = await createTenant(stack);
});
afterAll(() => stack.stop());

/** A request whose head has been sent. The test sends the body as it likes. */
function begin(client: ApiClient, headers: object, line = 'POST /v1/documents') {
  const socket = connect(Number(new URL(client.url).port), '127.0.0.1');
  const all = {
    Host: 'localhost',
    Authorization: `Bearer ${client.secret}`,
    'Content-Type': 'application/json',
    ...headers,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.on('error', () => undefined).write(`${line} HTTP/1.1\r\n${lines.join('')}\r\n`);
  return {
    socket,
    send: (bytes: Buffer | string) =>
      new Promise<void>((resolve, reject) => {
        socket.write(bytes, (error) => (error ? reject(error) : resolve()));
      }),
    next: async () => {
      await once(socket, 'readable');
      return String(socket.read());
    },
  };
}

/** Declares a body, and answers the first thing that the server says. */
async function announce(client: ApiClient, bytes: number, line?: string) {
  const upload = begin(client, { 'Content-Length': bytes, Expect: '100-continue' }, line);
  return { ...upload, said: await upload.next() };
}

const hasRoomAgain = (client: ApiClient) =>
  vi.waitFor(
    async () => {
      const { said, socket } = await announce(client, 256 * MIB);
      socket.destroy();
      expect(said).toContain('100 Continue');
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
    const body = Buffer.concat([Buffer.from(FILE_START), Buffer.alloc(80 * MIB)]);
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
    const first = await announce(hog, 256 * MIB);
    expect(first.said).toContain('100 Continue');

    const second = await announce(hog, 2 * MIB);
    expect(second.said).toMatch(/^HTTP\/1.1 503.*retry-after: 2\r.*"code":9010/is);
    const bulk = await hog.withNewKey({ priority: 'bulk' });
    expect((await bulk.signHash()).status).toBe(503);
    expect((await hog.signHash()).status).toBe(200);
    await hasRoomAgain(tenant);

    const chunked = begin(hog, { 'Transfer-Encoding': 'chunked', Connection: 'close' });
    await chunked.send(`200000\r\n${' '.repeat(2 * MIB)}\r\n0\r\n\r\n`);
    expect(await chunked.next()).toContain('HTTP/1.1 503');

    first.socket.destroy();
    await hasRoomAgain(hog);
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

describe.concurrent('a slow client', () => {
  const TIMED_OUT = /^HTTP\/1.1 408.*"code":9001/s;

  it('gets a 408 when its body stops', async () => {
    const { send, next } = begin(tenant, { 'Content-Type': FORM, 'Content-Length': 9 * MIB });
    await send(FILE_START + 'x'.repeat(MIB));
    const answer = await next();
    expect(answer).toMatch(TIMED_OUT);
    expect(answer).toContain('stopped arriving');
  });

  it('gets a 408 when its body trickles', async () => {
    const { socket, next } = begin(tenant, { 'Content-Length': MIB });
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
