import { execFileSync } from 'node:child_process';
import { createHash, X509Certificate } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { ASYNC, createTenant, operatorOf, type Tenant } from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import {
  createTestIdentity,
  openssl,
  opensslAccepts,
  opensslVerifiesCms,
  type TestIdentity,
} from '../support/openssl-pki.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { NETWORK_HSM_HOOK } from '../support/network-hsm.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { createSoftHsm, type SoftHsm } from '../support/softhsm.js';
import {
  expectSignsJsonAndContainers,
  expectSignsXmlAndP7m,
} from '../support/sign-other-formats.js';
import { type Stack, startStack } from '../support/stack.js';

const WRONG_PIN = 'wrong-pin-2468';
/** Preloaded: a signing call uses the key, and then fails as the file `fault` says, if it does. */
const FAULT_HOOK = `if (process.argv[1]?.endsWith('token-host.js')) {
  const fs = require('node:fs'), file = __dirname + '/fault';
  const binding = require('node:module').createRequire(process.argv[1])('pkcs11js');
  binding.PKCS11 = class extends binding.PKCS11 {
    constructor() {
      super();
      const mechanisms = this.C_GetMechanismList.bind(this);
      this.C_GetMechanismList = (slot) =>
        mechanisms(slot).filter((it) => it !== 13 || !fs.existsSync(__dirname + '/no-pss'));
      const sign = this.C_SignAsync.bind(this);
      this.C_SignAsync = async (...args) => {
        const value = await sign(...args);
        const fault = fs.existsSync(file) && fs.readFileSync(file, 'utf8');
        if (!fault) return value;
        fs.appendFileSync(__dirname + '/key-uses', fault + ';');
        if (fault === 'crash') process.kill(process.pid, 'SIGKILL');
        throw new Error(fault);
      };
    }
  };
}`;

let hsm: SoftHsm;
let stack: Stack;
/** It cannot log in, so it attaches any key unproven. */
let apiWithoutPin: Awaited<ReturnType<Stack['startApi']>>;
let pinFile: string;
let keys: Record<'rsa' | 'ec', TestIdentity>;

const pathOf = (tenant: Tenant) => `/admin/v1/organizations/${tenant.organizationId}/credentials`;
const byPem = (type: 'rsa' | 'ec') => ({ keyLabel: type, certificates: keys[type].chainPem });

async function tenantWith(key: object, api = stack.apis[0]!) {
  const tenant = await createTenant(stack, { credential: null });
  tenant.credential = await operatorOf(stack)
    .at(api)
    .create(pathOf(tenant), { signer: 'hsm', ...key });
  return tenant;
}

async function importKeys() {
  await hsm.importKey('rsa', '01', keys.rsa.privateKeyPem);
  await hsm.importKey('ec', '0a', keys.ec.privateKeyPem);
}

/** Signs a new hash, and has OpenSSL judge the value. */
async function expectSigns(tenant: Tenant, { certificatePem }: TestIdentity) {
  const message = `${Math.random()}`;
  const hash = createHash('sha256').update(message).digest('hex');
  const { body } = await tenant.signHash({}, {}, hash);
  expect(body.id, body.message).toBeDefined();
  expect(await tenant.ended(body.id)).toMatchObject({ status: 'DONE' });
  const key = new X509Certificate(certificatePem).publicKey.export({ type: 'spki', format: 'pem' });
  const files = { key, message, value: await tenant.download(body.id) };
  expect(await opensslAccepts('dgst -sha256 -verify key -signature value message', files)).toBe(
    true,
  );
}

async function untilHealth(health: string) {
  await vi.waitFor(async () => {
    const { body } = await operatorOf(stack).get('/admin/v1/signers');
    expect(body.data).toContainEqual(expect.objectContaining({ name: 'hsm', health }));
  }, 30_000);
}

/** The worker's own children. */
function tokenProcesses() {
  const pids = execFileSync('pgrep', ['-P', `${stack.workers[0]!.pid}`, '-f', 'token-host']);
  return pids.toString().trim().split('\n').map(Number);
}

const onlyTokenProcess = () =>
  vi.waitFor(() => {
    expect(tokenProcesses()).toHaveLength(1);
    return tokenProcesses()[0]!;
  }, 10_000);

beforeAll(async () => {
  hsm = await createSoftHsm();
  keys = { rsa: await createTestIdentity(), ec: await createTestIdentity({ keyType: 'ec' }) };
  await importKeys();
  hsm.importChain('0a', keys.ec.chainPem);
  pinFile = join(hsm.folder, 'pin');
  await writeFile(pinFile, `\ufeff${hsm.pin}\r\n`);
  const signers = [{ ...hsm.signer, pinFile, capacity: 20 }];
  const hook = join(hsm.folder, 'faults.cjs');
  await writeFile(hook, FAULT_HOOK + NETWORK_HSM_HOOK);
  const env = { ...hsm.env, NODE_OPTIONS: `--require ${hook}` };
  stack = await startStack({ env: { ...env, QGW_SIGNERS: JSON.stringify(signers) } });
  apiWithoutPin = await stack.startApi({ QGW_SIGNERS: JSON.stringify([hsm.signer]) });
});
afterAll(async () => {
  await stack?.stop();
  await hsm?.remove();
});

it('makes 20 signatures at once on a cold token, with one login', async () => {
  const [rsa, ec] = [await tenantWith(byPem('rsa')), await tenantWith(byPem('ec'))];
  await Promise.all(
    Array.from({ length: 10 }, () => [expectSigns(rsa, keys.rsa), expectSigns(ec, keys.ec)]).flat(),
  );
  expect(tokenProcesses()).toHaveLength(1);
  expect(stack.workers[0]!.logs()).not.toContain('call failed');
});

it.each(['rsa', 'ec'] as const)('makes a certificate request for an %s key', async (type) => {
  const request = (keyLabel: string) =>
    operatorOf(stack).post('/admin/v1/signers/hsm/csr', { keyLabel, subject: 'CN=Example Seal' });
  const { status, body } = await request(type);
  expect(status, body.message).toBe(200);
  const publicKey = await openssl('req -verify -pubkey -noout -in csr', { csr: body.csr });
  const { publicKey: expected } = new X509Certificate(keys[type].certificatePem);
  expect(publicKey.toString()).toBe(expected.export({ type: 'spki', format: 'pem' }));
  expect((await request('none')).body.details).toEqual({ reason: 'key-not-found' });
});

it.each(['rsa', 'ec'] as const)('signs each format with an %s key', async (type) => {
  const tenant = await tenantWith(byPem(type));
  const pdf = samplePdf();
  await expectSoundSignature(pdf, await tenant.download((await tenant.sign(pdf)).body.id));
  const cms = await tenant.download((await tenant.sign(pdf, { format: 'cades' })).body.id);
  expect(await opensslVerifiesCms(cms, pdf, keys[type].rootPem)).toBe(true);
  await expectSignsXmlAndP7m(tenant);
  await expectSignsJsonAndContainers(tenant);
});

it('signs with PSS and SHA-512', async () => {
  const [tenant, pdf] = [await tenantWith(byPem('rsa')), samplePdf()];
  const { body } = await tenant.sign(pdf, { signatureScheme: 'pss', digestAlgorithm: 'SHA-512' });
  await expectSoundSignature(pdf, await tenant.download(body.id));
});

it('refuses PSS up front for a token that lacks it, even if the API has no PIN', async () => {
  await writeFile(join(hsm.folder, 'no-pss'), '');
  onTestFinished(() => rm(join(hsm.folder, 'no-pss')));
  const tenant = await tenantWith(byPem('rsa'), apiWithoutPin);
  const { status, body } = await tenant.signHash({ signatureScheme: 'pss' });
  expect([status, body.message]).toEqual([400, expect.stringContaining('signatureScheme')]);
  await expectSigns(tenant, keys.rsa);
});

it.each([{ keyLabel: 'ec' }, { keyId: '0A' }])(
  'reads the chain of %o from the token',
  async (key) => {
    const tenant = await tenantWith(key);
    expect(tenant.credential.certificates.join('')).toBe(keys.ec.chainPem);
    await expectSigns(tenant, keys.ec);
  },
);

it('says why a key cannot be attached', async () => {
  const tenant = await createTenant(stack, { credential: null });
  const stranger = await createTenant(stack, { credential: null });
  const other = await createTestIdentity({ keyType: 'ec' });
  const refusals: [object, number, RegExp][] = [
    [{ ...byPem('ec'), signer: 'software' }, 400, /pkcs11 signer/],
    [{ certificates: keys.ec.chainPem }, 400, /keyLabel/],
    [{ keyId: 'abc' }, 400, /hexadecimal/],
    [{ ...byPem('ec'), workspaceId: stranger.workspaceId }, 404, /workspace/],
    [{ keyLabel: 'rsa' }, 422, /no certificate for that key/],
    [{ keyLabel: 'rsa', certificates: 'nothing' }, 422, /no certificate/],
    [{ keyLabel: 'rsa', certificates: keys.ec.chainPem.replace(/MI/, 'AA') }, 422, /damaged/],
    [{ keyLabel: 'rsa', certificates: keys.ec.chainPem + keys.rsa.chainPem }, 422, /several keys/],
    [{ ...byPem('ec'), keyLabel: 'none' }, 422, /no private key/],
    [{ ...byPem('ec'), keyLabel: 'rsa' }, 422, /for an EC key/],
    [{ keyLabel: 'ec', certificates: other.chainPem }, 422, /does not belong/],
  ];
  for (const [key, status, message] of refusals) {
    const answer = await operatorOf(stack).post(pathOf(tenant), { signer: 'hsm', ...key });
    expect([answer.status, answer.body.message]).toEqual([status, expect.stringMatching(message)]);
  }
});

it('ends a signature as 9006 when an unproven key is missing or is not the certificate’s', async () => {
  const other = await createTestIdentity({ keyType: 'ec' });
  for (const [keyLabel, reason] of [
    ['ec', 'key-mismatch'],
    ['rsa', 'key-mismatch'],
    ['none', 'key-not-found'],
  ]) {
    const tenant = await tenantWith({ keyLabel, certificates: other.chainPem }, apiWithoutPin);
    expect((await tenant.signHash()).body).toMatchObject({ code: 9006, details: { reason } });
  }
  const tenant = await tenantWith({ ...byPem('rsa'), keyLabel: 'ec' }, apiWithoutPin);
  expect((await tenant.signHash()).body).toMatchObject({ code: 9006 });
  await untilHealth('healthy');
});

it('lets the operator alone attach and renew a key, and audits both', async () => {
  const [tenant, stranger] = [await tenantWith(byPem('ec')), await createTenant(stack)];
  const { id } = tenant.credential;
  const key = { kind: 'pkcs11', signer: 'hsm', ...byPem('rsa') };
  const answers = await Promise.all([
    tenant.post('/v1/credentials', key),
    tenant.call('PUT', `/v1/credentials/${id}`, key),
    tenant.call('PUT', `/v1/credentials/${id}`, { kind: 'sandbox' }),
    tenant.post('/v1/credentials', { kind: 'csc', signer: 'hsm', remoteId: 'a', accessToken: 'a' }),
    tenant.post(pathOf(tenant), key),
    stranger.signHash({ credentialId: id }),
    operatorOf(stack).call('PUT', `${pathOf(stranger)}/${id}`, key),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 400, 401, 404, 404]);
  await expectSigns(tenant, keys.ec);

  const file = join(hsm.folder, 'chain.pem');
  await writeFile(
    file,
    keys.rsa.chainPem
      .split(/(?=-----BEGIN)/)
      .reverse()
      .join(''),
  );
  const options = ['--signer', 'hsm', '--key-id', '01', '--certificates', file];
  const renewal = await runCommand(
    ['admin', 'credentials', 'renew', tenant.organizationId, id, ...options],
    { QGW_URL: tenant.url, QGW_ADMIN_TOKEN: stack.adminToken },
  );
  expect(renewal.code, renewal.output).toBe(0);
  await expectSigns(tenant, keys.rsa);
  expect((await operatorOf(stack).get(pathOf(tenant))).body.data).toMatchObject([{ id }]);
  const byOperator = { actor: { type: 'operator' }, workspaceId: tenant.workspaceId };
  expect((await tenant.get(`/v1/audit-events?targetId=${id}`)).body.data).toMatchObject([
    { action: 'credential.renewed', ...byOperator },
    { action: 'credential.created', ...byOperator },
  ]);
});

it('logs in again when its session has died, or the module has crashed', async () => {
  const tenant = await tenantWith(byPem('ec'));
  await expectSigns(tenant, keys.ec);
  await hsm.initialize();
  await importKeys();
  await expectSigns(tenant, keys.ec);
  process.kill(await onlyTokenProcess(), 'SIGKILL');
  await expectSigns(tenant, keys.ec);
  expect(stack.workers[0]!.logs()).not.toContain('call failed');
});

it('signs with a key that demands the PIN for each use, and tries a wrong one once', async () => {
  hsm.importGuardedKey('guarded', keys.ec.privateKeyPem);
  const tenant = await tenantWith({ ...byPem('ec'), keyLabel: 'guarded' });
  const neighbour = await tenantWith(byPem('ec'));
  await Promise.all(Array.from({ length: 4 }, () => expectSigns(tenant, keys.ec)));

  await writeFile(pinFile, 'another-wrong-pin');
  const { body: waiting } = await tenant.signHash({}, ASYNC);
  const refusals = () => stack.workers[0]!.logs().match(/a key refuses the PIN/g)?.length;
  await expect.poll(refusals, { timeout: 30_000 }).toBe(1);
  expect(hsm.sawWrongPin()).toBe(true);
  hsm.forgetWrongPins();
  await stack.sql('UPDATE credentials SET held_until = now() WHERE held_until > now()');
  await expect.poll(refusals, { timeout: 30_000 }).toBeGreaterThan(1);
  expect(hsm.sawWrongPin()).toBe(false);
  await expectSigns(neighbour, keys.ec);

  await writeFile(pinFile, hsm.pin);
  await stack.sql('UPDATE credentials SET held_until = now() WHERE held_until > now()');
  expect((await tenant.ended(waiting.id)).status).toBe('DONE');
  await stack.sql('DELETE FROM pin_trials WHERE open_until IS NULL');
});

it('works with a module that logs in for each session, and hides a lost login', async () => {
  const tenant = await tenantWith(byPem('ec'));
  await expectSigns(tenant, keys.ec);
  const epoch = join(hsm.folder, 'network-epoch');
  await writeFile(epoch, '1');
  onTestFinished(() => rm(epoch));
  process.kill(await onlyTokenProcess(), 'SIGKILL');
  const failures = () => stack.workers[0]!.logs().match(/call failed/g)?.length;
  const before = failures();
  const signSome = () => Promise.all(Array.from({ length: 4 }, () => expectSigns(tenant, keys.ec)));
  await signSome();

  const first = await onlyTokenProcess();
  const mistyped = await tenantWith({ ...byPem('ec'), keyLabel: 'mistyped' }, apiWithoutPin);
  for (let i = 0; i < 4; i++) {
    expect((await mistyped.signHash()).body.details).toMatchObject({ reason: 'key-not-found' });
  }
  expect(tokenProcesses()).toEqual([first]);

  await writeFile(epoch, '2');
  await signSome();
  expect(failures()).toBe(before);
});

it('goes on with other signers while a token hangs, and then replaces its process', async () => {
  const [tenant, neighbour] = [await tenantWith(byPem('ec')), await createTenant(stack)];
  const hung = await onlyTokenProcess();
  process.kill(hung, 'SIGSTOP');
  // More than Node's shared pool has threads.
  const waiting = await Promise.all(Array.from({ length: 6 }, () => tenant.signHash({}, ASYNC)));
  expect((await neighbour.sign()).status).toBe(200);
  expect((await tenant.get('/v1/signatures?status=WAIT_SIGN')).body.data).toHaveLength(6);
  for (const { body } of waiting) expect((await tenant.ended(body.id)).status).toBe('DONE');
  expect(await onlyTokenProcess()).not.toBe(hung);
});

it('ends a signature as 9011 when its signing call fails or crashes, and never repeats it', async () => {
  const tenant = await tenantWith(byPem('ec'));
  for (const fault of ['CKR_DEVICE_ERROR', 'crash']) {
    await writeFile(join(hsm.folder, 'fault'), fault);
    const { body } = await tenant.signHash();
    await writeFile(join(hsm.folder, 'fault'), '');
    expect(body.code).toBe(9011);
  }
  await expectSigns(tenant, keys.ec);
  expect(await readFile(join(hsm.folder, 'key-uses'), 'utf8')).toBe('CKR_DEVICE_ERROR;crash;');
});

it('keeps the backlog while the token is away or the PIN is wrong, and tries that PIN once', async () => {
  const tenant = await tenantWith(byPem('ec'));
  const logs = () => stack.workers[0]!.logs();
  const start = logs().length;
  const refusals = () =>
    logs()
      .slice(start)
      .match(/refused the signer's PIN/g)?.length ?? 0;
  await hsm.unplug();
  const { body: waiting } = await tenant.signHash({}, ASYNC);
  await untilHealth('down');
  expect((await tenant.signHash()).body.code).toBe(9010);

  await writeFile(pinFile, WRONG_PIN);
  await hsm.plugIn();
  await vi.waitFor(() => expect(refusals()).toBe(1), 30_000);
  expect(hsm.sawWrongPin()).toBe(true);
  hsm.forgetWrongPins();
  await stack.workers[0]!.restart();
  await vi.waitFor(() => expect(refusals()).toBe(2), 30_000);
  expect(hsm.sawWrongPin()).toBe(false);

  // As if two workers had died in their logins, before the token's answer.
  await stack.sql(
    'UPDATE pin_trials SET open_until = now(), unanswered = 2 WHERE open_until IS NULL',
  );
  await vi.waitFor(() => expect(logs()).toContain('Two logins'), 30_000);
  expect(hsm.sawWrongPin()).toBe(false);

  await writeFile(pinFile, hsm.pin);
  expect((await tenant.ended(waiting.id)).status).toBe('DONE');
  await untilHealth('healthy');
  expect(logs() + stack.apis[0]!.logs()).not.toMatch(new RegExp(`${hsm.pin}|${WRONG_PIN}`));
});

it('runs without pkcs11js, but for a worker that has a pkcs11 signer', async () => {
  const hook = join(hsm.folder, 'without-pkcs11js.cjs');
  await writeFile(
    hook,
    `const Module = require('node:module'), load = Module._load;
     Module._load = (name, ...rest) => load(name.replace('pkcs11js', 'not-installed'), ...rest);`,
  );
  const without = { NODE_OPTIONS: `--require ${hook}` };
  const [api, refused] = await Promise.all([
    stack.startApi({ ...without, QGW_SIGNERS: JSON.stringify([hsm.signer]) }),
    runCommand(['worker'], { ...stack.env, ...without, PORT: '0' }),
  ]);
  expect(refused).toEqual({
    code: 1,
    output: expect.stringMatching(/signer hsm .* optional package pkcs11js/),
  });

  const tenant = await createTenant(stack);
  const operator = operatorOf(stack).at(api);
  const unread = await operator.post(pathOf(tenant), { signer: 'hsm', keyLabel: 'ec' });
  expect(unread.body.message).toMatch(/certificates is required/);
  await operator.create(pathOf(tenant), { signer: 'hsm', ...byPem('ec') });
  await expectSigns(tenant, keys.ec);

  await Promise.all([
    stack.workers[0]!.stop(),
    stack.startWorker({ ...without, QGW_SIGNERS: '[]' }),
  ]);
  expect((await tenant.at(api).signHash({ credentialId: tenant.credential.id })).status).toBe(200);
});
