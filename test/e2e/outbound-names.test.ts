import { createSocket } from 'node:dgram';
import { Resolver } from 'node:dns/promises';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, it, onTestFinished } from 'vitest';
import { Outbound } from '#outbound';
import { parseRange } from '../../libs/3-infrastructure/config/src/address-range.js';
import { readNameFiles } from '../../libs/3-infrastructure/outbound/src/name-files.js';
import { Names } from '../../libs/3-infrastructure/outbound/src/names.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { startReceiver } from '../support/webhook-receiver.js';

// Only the test's own DNS server is asked, and every name leads to the test's own receiver.

const ZONE: Record<string, 'loopback' | 'failure' | 'silence'> = {
  compose: 'loopback',
  'billing.shop.svc.cluster.test': 'loopback',
  'hooks.example.test': 'loopback',
  'down.example.test': 'failure',
  'down.example.test.svc.cluster.test': 'loopback',
  'slow.example.test': 'silence',
};
const [TYPE_A, SERVER_FAILURE, NO_SUCH_NAME] = [1, 2, 3];
const LOOPBACK_RECORD = Buffer.from('c00c000100010000000000047f000001', 'hex');
const asked = new Set<string>();

const server = createSocket('udp4').on('message', (query, { port, address }) => {
  const labels = [];
  let at = 12;
  for (; query[at]; at += query[at]! + 1) {
    labels.push(query.toString('latin1', at + 1, at + 1 + query[at]!));
  }
  const name = labels.join('.').toLowerCase();
  asked.add(name);
  if (ZONE[name] === 'silence') return;
  const code = ZONE[name] === 'loopback' ? 0 : ZONE[name] ? SERVER_FAILURE : NO_SUCH_NAME;
  const records = code === 0 && query.readUInt16BE(at + 1) === TYPE_A ? [LOOPBACK_RECORD] : [];
  const header = Buffer.of(query[0]!, query[1]!, 0x81, 0x80 | code, 0, 1, 0, records.length);
  const question = query.subarray(12, at + 5);
  server.send(Buffer.concat([header, Buffer.alloc(4), question, ...records]), port, address);
});
await once(server.bind(0, '127.0.0.1'), 'listening');
const dns = new Resolver({ timeout: 30_000, tries: 1 });
dns.setServers([`127.0.0.1:${server.address().port}`]);

const [folder, receiver] = await Promise.all([temporaryFolder(), startReceiver()]);
const [hosts, resolv] = [join(folder.path, 'hosts'), join(folder.path, 'resolv.conf')];
writeFileSync(hosts, '# 127.0.0.1 retired\r\n127.0.0.1\tShop.test  alias # retired\r\n');
writeFileSync(resolv, 'domain old.test\nsearch shop.svc.cluster.test svc.cluster.test\n');
const names = new Names(readNameFiles(hosts, resolv), dns);

function clientOf(exempt: string[], offline = false) {
  const client = new Outbound(
    exempt.map((each) => parseRange(each)!),
    { names, offline },
  );
  onTestFinished(() => client.onApplicationShutdown());
  const options = { method: 'GET', timeoutMs: 5000, maxReplyBytes: 0, allowHttp: true } as const;
  return (host: string) =>
    client.request(`http://${host}:${receiver.port}`, options).then(
      ({ status }) => status,
      ({ reason }) => reason,
    );
}

beforeEach(() => asked.clear());
afterAll(async () => {
  dns.cancel();
  server.close();
  receiver.close();
  await folder.remove();
});

it('reaches names of the hosts file, of Compose and of Kubernetes, if they are exempt', async () => {
  const [strict, allowing] = [clientOf([]), clientOf(['127.0.0.1'])];
  for (const host of ['shop.test', 'alias', 'compose', 'billing', 'billing.shop']) {
    expect([await strict(host), await allowing(host)], host).toEqual(['address-not-allowed', 200]);
  }
  for (const host of ['retired', 'billing.']) {
    expect(await allowing(host), host).toBe('name-not-resolved');
  }
});

it('asks for a full name once, and takes no namesake while its servers fail', async () => {
  const get = clientOf(['127.0.0.1']);
  expect(await get('hooks.example.test')).toBe(200);
  expect(await get('down.example.test')).toBe('name-not-resolved');
  expect([...asked]).toEqual(['hooks.example.test', 'down.example.test']);
});

it('asks no server offline, and still reaches what is exempt', async () => {
  const [strict, allowing] = [clientOf([], true), clientOf(['127.0.0.1'], true)];
  for (const host of ['hooks.example.test', 'compose', 'billing']) {
    expect(await allowing(host), host).toBe('name-not-resolved');
  }
  for (const host of ['127.0.0.1', 'localhost', 'shop.test']) {
    expect([await strict(host), await allowing(host)], host).toEqual(['address-not-allowed', 200]);
  }
  expect([...asked]).toEqual([]);
});

it('holds up no name behind many whose servers are silent', async () => {
  let ended = 0;
  for (let i = 0; i < 20; i++) void names.resolve('slow.example.test').then(() => ended++);
  expect(await clientOf(['127.0.0.1'])('billing')).toBe(200);
  expect(ended).toBe(0);
});
