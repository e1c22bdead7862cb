import { afterAll, afterEach, beforeEach, expect, it } from 'vitest';
import { Outbound, type OutboundRequest } from '#outbound';
import { parseRange } from '../../libs/3-infrastructure/config/src/address-range.js';
import { createTestIdentity } from '../support/openssl-pki.js';
import { type Receiver, startReceiver } from '../support/webhook-receiver.js';

// Every URL here is that of the test's own receiver.

const strict = new Outbound([]);
const allowing = new Outbound([parseRange('127.0.0.1/32')!]);
let receiver: Receiver;

const get = (client: Outbound, url: string, options: Partial<OutboundRequest> = {}) =>
  client
    .request(url, { method: 'GET', timeoutMs: 5000, maxReplyBytes: 10, ...options })
    .catch((error) => error.reason);

beforeEach(async () => {
  receiver = await startReceiver((response) => response.end('0123456789'));
});
afterEach(() => receiver.close());
afterAll(() => Promise.all([strict, allowing].map((each) => each.onApplicationShutdown())));

it('opens no connection to loopback, by name or by address, unless that is exempt', async () => {
  const hosts = ['127.0.0.1', '0x7f.1', '[::ffff:127.0.0.1]', 'localhost'];
  for (const url of hosts.flatMap((host) => [`http://${host}`, `https://${host}`])) {
    for (const allowHttp of [false, true]) {
      expect(await get(strict, `${url}:${receiver.port}`, { allowHttp }), url).toBe(
        'address-not-allowed',
      );
    }
  }
  expect(receiver.connections).toBe(0);

  for (const host of ['127.0.0.1', 'localhost']) {
    expect(await get(allowing, `http://${host}:${receiver.port}`)).toEqual({
      status: 200,
      bytes: Buffer.from('0123456789'),
    });
  }
});

it('follows no redirect', async () => {
  receiver.answer = (response) => response.writeHead(307, { Location: `${receiver.url}b` }).end();
  expect((await get(allowing, receiver.url)).status).toBe(307);
  expect(receiver.received).toHaveLength(1);
});

it('caps the reply, and reads little of one that is not wanted', async () => {
  expect(await get(allowing, receiver.url, { maxReplyBytes: 9 })).toBe('reply-too-large');
  receiver.answer = (response) => response.write(Buffer.alloc(1_000_000));
  const unwanted = { maxReplyBytes: 0, timeoutMs: 600_000 };
  expect(await get(allowing, receiver.url, unwanted)).toEqual({ status: 200, bytes: Buffer.of() });
  await expect.poll(() => receiver.open).toBe(0);
});

it('ends a call that gets no answer, or half of one, and closes its connection', async () => {
  receiver.answer = 'hang';
  expect(await get(allowing, receiver.url, { timeoutMs: 200 })).toBe('timeout');
  receiver.answer = (response) => response.write('0');
  expect(await get(allowing, receiver.url, { timeoutMs: 200 })).toBe('timeout');
  await expect.poll(() => receiver.open).toBe(0);
});

it('sends nothing to a server whose certificate is not trusted', async () => {
  const { privateKeyPem, chainPem } = await createTestIdentity({ keyType: 'ec' });
  const untrusted = await startReceiver(200, { key: privateKeyPem, cert: chainPem });
  expect(await get(allowing, untrusted.url)).toBe('tls-failed');
  expect(untrusted.received).toEqual([]);
  untrusted.close();
});
