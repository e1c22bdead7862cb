import { createPublicKey } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { ASYNC, createTenant, operatorOf, type Tenant } from '../support/api-client.js';
import { startCloudStandIn } from '../support/cloud-stand-in.js';
import { runCommand } from '../support/command.js';
import { generateKey, openssl } from '../support/openssl-pki.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import {
  expectSignsJsonAndContainers,
  expectSignsXmlAndP7m,
} from '../support/sign-other-formats.js';
import { type Stack, startStack } from '../support/stack.js';
import { certifyPublicKey, startVault, type Vault, vaultMissing } from '../support/vault.js';

const CLOUDS = ['aws-kms', 'azure-key-vault', 'gcp-kms'] as const;
const HIDE_CLIENTS = `export const resolve = (name, context, next) =>
  next(name.replace(/^@(aws-sdk|azure|google-cloud)/, '@not-installed'), context);`;

describe.skipIf(vaultMissing)('key services', () => {
  let vault: Vault;
  let cloud: Awaited<ReturnType<typeof startCloudStandIn>>;
  let stack: Stack;

  beforeAll(async () => {
    [vault, cloud] = await Promise.all([startVault(), startCloudStandIn()]);
    const signers = [
      { name: 'vault', kind: 'vault', url: vault.url, token: vault.token },
      ...CLOUDS.map((kind) => cloud.entry(kind)),
    ];
    const env = { ...cloud.env, HOME: vault.folder, QGW_SIGNERS: JSON.stringify(signers) };
    stack = await startStack({ env });
  });
  afterAll(async () => {
    await stack?.stop();
    await vault?.stop();
    cloud?.close();
  });

  const pathOf = (tenant: Tenant) => `/admin/v1/organizations/${tenant.organizationId}/credentials`;

  async function cloudTenant(kind: (typeof CLOUDS)[number], name: string) {
    const key = await generateKey('rsa');
    cloud.addVersion(name, key, 'RSA_SIGN_PSS_2048_SHA256');
    const publicKey = createPublicKey(key).export({ type: 'spki', format: 'pem' }).toString();
    const tenant = await createTenant(stack, { credential: null });
    await operatorOf(stack).create(pathOf(tenant), {
      signer: kind,
      keyId: cloud.keyId(kind, name),
      certificates: await certifyPublicKey(publicKey),
    });
    return tenant;
  }

  async function expectSigns(tenant: Tenant) {
    const pdf = samplePdf();
    const { body } = await tenant.sign(pdf);
    expect(body.status, body.message).toBe('DONE');
    await expectSoundSignature(pdf, await tenant.download(body.id));
  }

  it('goes from a request to a signed PDF on the command line, and through a rotation', async () => {
    const admin = async (...args: string[]) => {
      const env = { QGW_URL: stack.apis[0]!.url, QGW_ADMIN_TOKEN: stack.adminToken };
      const { code, output } = await runCommand(['admin', ...args, '--key-id', 'seal'], env);
      expect(code, output).toBe(0);
      return output;
    };
    await vault.createKey('seal', 'rsa-2048');
    const csr = await admin('signers', 'csr', 'vault', '--subject', 'CN=Example Seal, C=DE');
    const publicKey = await openssl('req -verify -pubkey -noout -in csr', { csr });
    const chain = join(vault.folder, 'chain.pem');
    await writeFile(chain, await certifyPublicKey(publicKey.toString()));
    const tenant = await createTenant(stack, { credential: null });
    const options = ['--signer', 'vault', '--certificates', chain];
    const credential = JSON.parse(
      await admin('credentials', 'attach', tenant.organizationId, ...options),
    );
    expect(credential).toMatchObject({ kind: 'vault', signer: 'vault' });

    await vault.call('transit/keys/seal/rotate', {});
    await expectSigns(tenant);
    const renewal = { signer: 'vault', keyId: 'seal', certificates: await vault.certify('seal') };
    const path = `${pathOf(tenant)}/${credential.id}`;
    const read = { 'If-Match': (await operatorOf(stack).get(path)).headers.get('etag')! };
    expect((await operatorOf(stack).call('PUT', path, renewal, read)).status).toBe(200);
    expect((await operatorOf(stack).call('PUT', path, renewal, read)).status).toBe(412);
    await vault.call('transit/keys/seal/config', { min_encryption_version: 2 });
    await expectSigns(tenant);
    await expectSignsXmlAndP7m(tenant);
    await expectSignsJsonAndContainers(tenant);
  });

  it.each(CLOUDS)('signs a PDF, XML and a .p7m with a key in %s', async (kind) => {
    const tenant = await cloudTenant(kind, kind.slice(0, 3));
    await expectSigns(tenant);
    await expectSignsXmlAndP7m(tenant);
  });

  it('keeps a throttled signature, and ends one whose answer is lost as 9011', async () => {
    const tenant = await cloudTenant('aws-kms', 'busy');
    Object.assign(cloud, { onSign: 'throttled', signingCalls: 0 });
    const { body } = await tenant.signHash({}, ASYNC);
    await vi.waitUntil(() => cloud.signingCalls > 0, 20_000);
    cloud.onSign = undefined;
    expect(await tenant.ended(body.id)).toMatchObject({ status: 'DONE' });

    Object.assign(cloud, { onSign: 'dropped', signingCalls: 0 });
    const lost = await tenant.signHash({}, ASYNC);
    expect(await tenant.ended(lost.body.id)).toMatchObject({ error: { code: 9011 } });
    expect(cloud.signingCalls).toBe(1);
  });

  it('names what is wrong with a request, and lets no tenant pick a key', async () => {
    const tenant = await createTenant(stack, { credential: null });
    const key = { signer: 'vault', ...(await vault.createKey('mine')) };
    await vault.createKey('theirs');
    const csr = (name: string) => `/admin/v1/signers/${name}/csr`;
    const request = { keyId: 'mine', subject: 'CN=Seal' };
    for (const [path, body, status, message] of [
      [pathOf(tenant), { ...key, keyId: 'theirs' }, 422, /matches the certificate/],
      [pathOf(tenant), { ...key, keyId: undefined }, 400, /keyId is required/],
      [pathOf(tenant), { ...key, certificates: undefined }, 400, /certificates is required/],
      [csr('vault'), { ...request, keyId: 'none' }, 422, /404 for transit\/keys\/none/],
      [csr('vault'), { ...request, subject: 'Seal' }, 400, /subject must be like/],
      [csr('software'), request, 400, /key service/],
      [csr('none'), request, 404, /no such signer/],
    ] as const) {
      const answer = await operatorOf(stack).post(path, body);
      expect([answer.status, answer.body.message]).toEqual([
        status,
        expect.stringMatching(message),
      ]);
    }
    expect((await tenant.post('/v1/credentials', { kind: 'vault', ...key })).status).toBe(403);
    expect([401, 403]).toContain((await tenant.post(csr('vault'), request)).status);
    expect(stack.workers[0]!.logs() + stack.apis[0]!.logs()).not.toContain(vault.token);
  });

  it("gives the install command for a cloud's client that is missing", async () => {
    const hook = join(vault.folder, 'hook.mjs');
    const hooks = JSON.stringify(`data:text/javascript,${encodeURIComponent(HIDE_CLIENTS)}`);
    await writeFile(hook, `(await import('node:module')).register(${hooks});`);
    const without = { NODE_OPTIONS: `--import ${hook}` };
    const [api, worker] = await Promise.all([
      stack.startApi(without),
      runCommand(['worker'], { ...stack.env, ...without, PORT: '0' }),
    ]);
    expect(worker).toEqual({
      code: 1,
      output: expect.stringContaining('npm install @aws-sdk/client-kms'),
    });
    for (const kind of CLOUDS) {
      const request = { keyId: cloud.keyId(kind, 'any'), subject: 'CN=Seal' };
      const { body } = await operatorOf(stack)
        .at(api)
        .post(`/admin/v1/signers/${kind}/csr`, request);
      expect(body.message).toMatch(/not installed. Run `npm install @/);
    }
  });
});
