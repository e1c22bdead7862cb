import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { holdPort } from '../../apps/cli/src/servers/loopback.js';
import { type Env, runCommand } from '../support/command.js';
import { startCscStandIn } from '../support/csc-stand-in.js';
import { createTestIdentity } from '../support/openssl-pki.js';
import { TimestampStandIn } from '../support/openssl-tsa.js';
import { startCollector } from '../support/otlp-collector.js';
import { query } from '../support/servers.js';
import { createSoftHsm } from '../support/softhsm.js';
import { startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';

const [stack, folder, csc, authority, collector, hsm, broken] = await Promise.all([
  startStack({ apis: 0, workers: 0 }),
  temporaryFolder(),
  startCscStandIn(),
  TimestampStandIn.start(),
  startCollector(),
  createSoftHsm(),
  holdPort(),
]);
/** It hangs up on everyone. */
const BROKEN = `127.0.0.1:${broken.port}`;
const SECRET = 'hush-hush';
const content = join(folder.path, 'content');
const token = (pin: string) => ({ ...hsm.signer, pin });

afterAll(async () => {
  collector.close();
  broken.server.close();
  await Promise.all([stack.stop(), csc.close(), authority.stop(), hsm.remove(), folder.remove()]);
});

async function doctor(env: Env) {
  const { code, output } = await runCommand(['doctor'], { ...stack.env, ...hsm.env, ...env });
  const key = env.QGW_MASTER_KEY ?? stack.env.QGW_MASTER_KEY;
  for (const secret of [SECRET, key, stack.options.password]) expect(output).not.toContain(secret);
  const lines = (verdict: string) =>
    output
      .split('\n')
      .filter((line) => line.startsWith(verdict))
      .map((line) => line.slice(verdict.length).trim().replace(/ +/g, ' '));
  return { code, output, ok: lines('ok'), failed: lines('FAILED'), skipped: lines('skipped') };
}

const like = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

async function tlsFiles(expired: boolean) {
  const { chainPem, privateKeyPem } = await createTestIdentity({ keyType: 'ec', expired });
  const [QGW_TLS_CERT, QGW_TLS_KEY] = [join(folder.path, 'cert'), join(folder.path, 'key')];
  writeFileSync(QGW_TLS_CERT, chainPem);
  writeFileSync(QGW_TLS_KEY, privateKeyPem);
  return { QGW_TLS_CERT, QGW_TLS_KEY };
}

/** A proxy that connects to nothing, and answers each `CONNECT` with a status. */
async function proxyAnswering(statusFor: (target: string) => number) {
  const server = createServer().on('connect', ({ url }, socket) => {
    socket.end(`HTTP/1.1 ${statusFor(url!)} No\r\nContent-Length: 0\r\n\r\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://user:${SECRET}@127.0.0.1:${(server.address() as AddressInfo).port}`;
}

it('tries every service before the first start, and leaves nothing behind', async () => {
  mkdirSync(content);
  const { code, output, ok, skipped } = await doctor({
    ...(await tlsFiles(false)),
    QGW_MASTER_KEY: randomBytes(32).toString('base64'),
    QGW_CONTENT_DIR: content,
    QGW_SIGNERS: JSON.stringify([{ name: 'acme', kind: 'csc', url: csc.url }, token(SECRET)]),
    QGW_TSA_URL: authority.url,
    OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
  });
  expect(code, output).toBe(0);
  expect(ok).toEqual(
    like(
      ...[/^Settings/, /^Postgres/, /^Master key/, /^Redis/, /^Content folder Wrote/, /^Stored/],
      ...[/^Signer software/, /^Signer acme/, /^Timestamps/, /^TLS files/, /^Traces/],
    ),
  );
  expect(skipped).toEqual(like(/^Signer hsm The token opens/));
  expect(readdirSync(content)).toEqual([]);
  expect(await stack.sql('SELECT FROM master_keys UNION SELECT FROM installation_secrets')).toEqual(
    [],
  );
});

it('names the setting of each service that fails, with one malformed and no migration', async () => {
  const DATABASE_URL = await stack.createDatabase();
  const tls = await tlsFiles(true);
  const { code, failed } = await doctor({
    ...tls,
    DATABASE_URL,
    QGW_BULK_SHARE: '7',
    REDIS_URL: Object.assign(new URL(stack.env.REDIS_URL), { password: SECRET }).href,
    https_proxy: await proxyAnswering(() => 407),
    QGW_S3_URL: `http://key:${SECRET}@${BROKEN}/bucket`,
    QGW_CONTENT_DIR: join(tls.QGW_TLS_KEY, 'below-a-file'),
    QGW_SIGNERS: JSON.stringify([
      { name: 'acme', kind: 'csc', url: `http://${BROKEN}/csc/v2` },
      { ...token(SECRET), tokenLabel: 'mistyped' },
    ]),
    QGW_TSA_URL: authority.url,
    QGW_TSAS: JSON.stringify([{ url: `http://user:${SECRET}@${BROKEN}` }]),
    OTEL_EXPORTER_OTLP_ENDPOINT: csc.url,
  });
  expect(code).toBe(1);
  expect(failed).toEqual(
    like(
      /^Settings QGW_BULK_SHARE/,
      /^Postgres DATABASE_URL.*quillgate migrate/,
      /^Redis REDIS_URL.*WRONGPASS/,
      /^Proxy.*HTTPS_PROXY.*password/,
      /^Bucket QGW_S3_URL/,
      /^Content folder QGW_CONTENT_DIR.*ENOTDIR/,
      /^Signer acme .*QGW_SIGNERS/,
      /^Signer hsm .*QGW_SIGNERS/,
      /^Timestamps QGW_TSAS\.0/,
      /^TLS files QGW_TLS_CERT.*expired/,
      /^Traces OTEL_EXPORTER_OTLP_ENDPOINT.*404/,
    ),
  );
  expect(await query(DATABASE_URL, `SELECT FROM pg_tables WHERE schemaname = 'public'`)).toEqual(
    [],
  );
});

it('lists every unusable setting once, and still tries the rest', async () => {
  const { code, ok, failed } = await doctor({
    ...(await tlsFiles(false)),
    QGW_TLS_KEY: SECRET,
    DATABASE_URL: undefined,
    QGW_MASTER_KEY: SECRET,
    QGW_SIGNERS: `[{"pin":"${SECRET}"`,
    http_proxy: `socks5://user:${SECRET}@${BROKEN}`,
  });
  expect(code).toBe(1);
  expect(
    failed
      .map((line) => line.split(/[ :]/)[1])
      .sort()
      .join(' '),
  ).toBe('DATABASE_URL HTTP_PROXY QGW_MASTER_KEY QGW_SIGNERS QGW_TLS_KEY');
  expect(ok).toEqual(like(/^Redis/));
});

it('finds a role that cannot create tables, and a proxy that OCSP cannot pass', async () => {
  await stack.sql(`CREATE ROLE guest LOGIN PASSWORD '${SECRET}'`);
  const url = new URL(await stack.createDatabase());
  const { failed } = await doctor({
    DATABASE_URL: Object.assign(url, { username: 'guest', password: SECRET }).href,
    QGW_OFFLINE: 'false',
    HTTP_PROXY: await proxyAnswering((target) => (target.endsWith(':443') ? 503 : 403)),
  });
  expect(failed).toEqual(like(/DATABASE_URL.*may not create/, /HTTP_PROXY.*port 80/));
});

it('compares the master key, the folder and a PIN with a running installation', async () => {
  await stack.startApi({ QGW_CONTENT_DIR: content });
  const other = join(folder.path, 'other');
  const signer = (pin: string) => ({ QGW_SIGNERS: JSON.stringify([token(pin)]) });
  // SoftHSM rewrites its token's file at each login, so two logins must not overlap.
  const wrongFolder = await doctor({ QGW_CONTENT_DIR: other, ...signer(hsm.pin) });
  const [wrongKey, wrongPin] = await Promise.all([
    doctor({ QGW_MASTER_KEY: randomBytes(32).toString('base64') }),
    doctor({ QGW_CONTENT_DIR: content, ...signer(SECRET) }),
  ]);
  expect(wrongKey.failed).toEqual(like(/QGW_MASTER_KEY cannot open/));
  expect(wrongPin.failed).toEqual(like(/^Signer hsm .*PIN/));
  expect(wrongFolder.failed).toEqual(like(/is not this installation's/));
  expect(wrongFolder.ok).toContainEqual(expect.stringMatching(/^Signer hsm/));
  expect(existsSync(other)).toBe(false);
});
