import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { AwsClient } from 'aws4fetch';
import { expect } from 'vitest';
import { holdPort, LOOPBACK } from '../../apps/cli/src/servers/loopback.js';
import { TetheredProcess } from '../../apps/cli/src/servers/tethered-process.js';
import { temporaryFolder } from './temporary-folder.js';

const WEED = fileURLToPath(
  new URL('../../node_modules/.cache/seaweedfs/bin/weed', import.meta.url),
);
const PORTS = ['s3', 'master', 'volume', 'filer'].flatMap((part) => [
  `${part}.port`,
  `${part}.port.grpc`,
]);

/** For `skipIf`. Never true in CI. */
export const seaweedMissing = !existsSync(WEED) && !process.env.QGW_TEST_ALL_VALIDATORS;

export type Seaweed = Awaited<ReturnType<typeof startSeaweed>>;

/** For up to a minute. The benchmark runs outside Vitest, and so has no `vi.waitFor`. */
async function retry(attempt: () => Promise<unknown>) {
  for (const end = performance.now() + 60_000; ; await sleep(200)) {
    try {
      return await attempt();
    } catch (error) {
      if (performance.now() > end) throw error;
    }
  }
}

/** A real S3-compatible store with one bucket. The service reaches it by a line that can be cut. */
export async function startSeaweed() {
  const folder = await temporaryFolder();
  const accessKeyId = 'test-key';
  const secretAccessKey = `${randomBytes(12).toString('hex')}/+`;
  const identity = {
    name: 'test',
    credentials: [{ accessKey: accessKeyId, secretKey: secretAccessKey }],
    actions: ['Admin', 'Read', 'Write', 'List'],
  };
  await writeFile(join(folder.path, 's3.json'), JSON.stringify({ identities: [identity] }));
  const held = await Promise.all(PORTS.map(holdPort));
  await Promise.all(held.map(({ server }) => once(server.close(), 'close')));
  const flags = [
    ...PORTS.map((name, at) => `-${name}=${held[at]!.port}`),
    ...['ip', 'ip.bind', 's3.ip.bind'].map((name) => `-${name}=${LOOPBACK}`),
    ...['filer', 's3'].map((part) => `-${part}.localSocket=${join(folder.path, part)}.sock`),
    `-dir=${folder.path}`,
    '-master.telemetry=false',
    '-master.volumeSizeLimitMB=64',
    '-volume.max=256',
    '-volume.minFreeSpace=0',
    '-s3',
    '-s3.config=s3.json',
    '-s3.port.iceberg=0',
  ];
  const weed = new TetheredProcess(WEED, ['server', ...flags], {
    cwd: folder.path,
    env: {},
    stdio: 'ignore',
    orphanSignal: 'KILL',
  });

  const sockets = new Set<Socket>();
  let isCut = false;
  const line = createServer({ noDelay: true }, (near) => {
    if (isCut) return void near.destroy();
    const far = connect(held[0]!.port, LOOPBACK).setNoDelay();
    for (const socket of [near, far]) {
      sockets.add(socket);
      socket.on('error', () => undefined);
      socket.on('close', () => [near, far].forEach((end) => sockets.delete(end.destroy())));
    }
    near.pipe(far).pipe(near);
  }).listen(0, LOOPBACK);
  await once(line, 'listening');
  const host = `${LOOPBACK}:${(line.address() as AddressInfo).port}`;

  const client = new AwsClient({ accessKeyId, secretAccessKey, service: 's3', retries: 0 });
  async function call(path: string, init?: RequestInit) {
    const answer = await client.fetch(`http://${LOOPBACK}:${held[0]!.port}/content${path}`, init);
    const bytes = Buffer.from(await answer.arrayBuffer());
    expect(answer.ok, bytes.toString('latin1', 0, 300)).toBe(true);
    return bytes;
  }

  const store = {
    secretAccessKey,
    url: `http://${accessKeyId}:${encodeURIComponent(secretAccessKey)}@${host}/content`,
    read: (key: string) => call(`/${key}`),
    /** The keys of the blobs' objects. */
    keys: async () => {
      const listing = (await call('?list-type=2&prefix=blob_')).toString();
      return [...listing.matchAll(/<Key>(.*?)</g)].map((match) => match[1]!);
    },
    cut() {
      isCut = true;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      isCut = false;
    },
    async stop() {
      store.cut();
      line.close();
      await weed.end('SIGKILL');
      await folder.remove();
    },
  };
  try {
    await retry(() => call('', { method: 'PUT' }));
    await retry(() => call('/ready', { method: 'PUT', body: 'yes' }));
    // A new master makes one volume at once, and stalls writes for 15 seconds before the rest.
    await call('/ready', { method: 'PUT', body: 'yes' });
    await retry(async () => {
      const master = held[PORTS.indexOf('master.port')]!.port;
      const status: any = await (await fetch(`http://${LOOPBACK}:${master}/dir/status`)).json();
      const layout = status.Topology.Layouts.find((each: any) => each.collection === 'content');
      expect(layout.writables.length).toBeGreaterThan(1);
    });
  } catch (error) {
    await store.stop();
    throw error;
  }
  return store;
}
