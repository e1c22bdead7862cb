import { randomBytes, X509Certificate } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  ApiClient,
  ASYNC,
  createTenant,
  form,
  newHash,
  operatorOf,
} from '../support/api-client.js';
import { checkedAuditLog } from '../support/audit-chain.js';
import { runCommand } from '../support/command.js';
import { MemberClient } from '../support/member-client.js';
import { noisePng } from '../support/sample-images.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';

let stack: Stack;
beforeAll(async () => void (stack = await startStack({ apis: 2, workers: 0 })));
afterAll(() => stack.stop());

const bareTenant = () => createTenant(stack, { credential: null });
const faultOf = ({ status, body }: { status: number; body: any }) =>
  `${status} ${body.details?.fields?.[0].field}`;

async function newWorkspace(admin: ApiClient) {
  const { id, apiKey } = await admin.create('/v1/workspaces', { name: 'Second' });
  return { id, apiKey, client: new ApiClient(admin.url, apiKey.secret) };
}

describe('the organization', () => {
  it('takes back what it answered, with a new name', async () => {
    const tenant = await bareTenant();
    const renamed = { ...(await tenant.get('/v1/organization')).body, name: 'Acme' };
    expect((await tenant.call('PUT', '/v1/organization', renamed)).body).toEqual(renamed);
    expect((await tenant.get('/v1/me')).body.organization.name).toBe('Acme');
    expect(faultOf(await tenant.call('PUT', '/v1/organization', {}))).toBe('400 name');
  });

  it('cannot change its own tier or limits', async () => {
    const tenant = await createTenant(stack, { tier: 'free', credential: null });
    const { body: before } = await tenant.get('/v1/organization');
    const limits = { ...before.limits, 'sign-key': 9999 };
    for (const change of [{ tier: 'platform' }, { limits }, { suspended: false }, { id: 'x' }]) {
      const answer = await tenant.patch('/v1/organization', { name: 'Other', ...change });
      expect(faultOf(answer)).toBe(`400 ${Object.keys(change)[0]}`);
    }
    expect((await tenant.get('/v1/organization')).body).toEqual(before);
  });
});

describe('settings', () => {
  it('change by PATCH, and keep retention, roots and secret through a PUT that omits them', async () => {
    const tenant = await createTenant(stack);
    const { body: first } = await tenant.get('/v1/settings');
    expect(first).toEqual({
      defaultCredentialId: tenant.credential.id,
      defaultTemplateId: null,
      retentionDays: 30,
      retentionEffectiveAt: null,
      signingRequestRetentionDays: null,
      signingRequestRetentionEffectiveAt: null,
      branding: { name: null, logo: null, color: null, replyTo: null, consentText: null },
      embedOrigins: [],
      trustedLists: [],
      trustedRoots: [],
      callbackSecret: expect.stringMatching(/^whsec_[\w+/]{43}=$/),
    });
    const change = { retentionDays: 36_500, trustedRoots: tenant.credential.certificates };
    const { body: changed } = await tenant.patch('/v1/settings', change);
    expect(changed).toEqual({ ...first, ...change });
    expect((await tenant.call('PUT', '/v1/settings', changed)).body).toEqual(changed);
    await tenant.call('PUT', '/v1/settings', {});
    for (const method of ['PUT', 'PATCH']) {
      for (const body of [
        { retentionDays: null },
        { retentionDays: 0 },
        { retentionDays: 36_501 },
        { trustedRoots: null },
        { callbackSecret: null },
        { callbackSecret: '' },
      ]) {
        const { status } = await tenant.call(method, '/v1/settings', body);
        expect(status, `${method} ${JSON.stringify(body)}`).toBe(400);
      }
    }
    expect((await tenant.get('/v1/settings')).body).toEqual({
      ...changed,
      defaultCredentialId: null,
    });
  });

  it('scale a logo once, and keep the branding through a PUT that omits it', async () => {
    const tenant = await bareTenant();
    const { body: saved } = await tenant.patch('/v1/settings', {
      branding: { name: 'Acme', color: '#AA0000', logo: noisePng(900).toString('base64') },
      embedOrigins: ['HTTPS://App.Example.com:443/', 'http://localhost:3000'],
      signingRequestRetentionDays: 90,
    });
    expect(saved.embedOrigins).toEqual(['https://app.example.com', 'http://localhost:3000']);
    const logo = Buffer.from(saved.branding.logo.split(',')[1], 'base64');
    expect(logo.length).toBeLessThanOrEqual(64 * 1024);
    expect((await sharp(logo).metadata()).height).toBeLessThanOrEqual(192);
    expect((await tenant.call('PUT', '/v1/settings', saved)).body).toEqual(saved);
    expect((await tenant.call('PUT', '/v1/settings', {})).body).toEqual(saved);

    const { body } = await tenant.patch('/v1/settings', { branding: { color: null } });
    expect(body.branding).toEqual({ ...saved.branding, color: null });
    const replaced = await tenant.call('PUT', '/v1/settings', { branding: { name: 'Other' } });
    expect(replaced.body.branding).toMatchObject({ name: 'Other', logo: null });
    const uploaded = await tenant.patch(
      '/v1/settings',
      form({ file: new File([noisePng(20)], 'logo.png') }),
    );
    expect(uploaded.body.branding.logo).toMatch(/^data:image\/png;base64,/);
  });

  it('refuse a branding or an origin that a page or a header could not carry', async () => {
    const tenant = await bareTenant();
    const origins = ['*', 'https://*.example.com', 'https://a.example/x', 'https://a.example;b'];
    for (const [field, body] of [
      ...origins.map((origin) => ['embedOrigins', { embedOrigins: [origin] }] as const),
      ['branding.name', { branding: { name: 'Two\r\nlines' } }],
      ['branding.color', { branding: { color: 'red' } }],
      ['branding.replyTo', { branding: { replyTo: 'nobody' } }],
      ['branding.logo', { branding: { logo: btoa('<svg></svg>') } }],
      ['branding.logo', { branding: { logo: noisePng(50).toString('base64', 0, 900) } }],
    ] as const) {
      const answer = await tenant.patch('/v1/settings', body);
      expect(answer.body.details?.fields, JSON.stringify(body)).toMatchObject([{ field }]);
    }
  });

  it('delay a shorter retention of signing requests by 7 days, and let it be undone', async () => {
    const tenant = await bareTenant();
    const daysUntilInForce = async (signingRequestRetentionDays: number | null) => {
      const { body } = await tenant.patch('/v1/settings', { signingRequestRetentionDays });
      const at = body.signingRequestRetentionEffectiveAt;
      return at && Math.round((Date.parse(at) - Date.now()) / 86_400_000);
    };
    expect(await daysUntilInForce(10)).toBe(7);
    expect(await daysUntilInForce(3650)).toBe(7);
    expect(await daysUntilInForce(null)).toBeNull();
  });

  it('take no default from another workspace', async () => {
    const tenant = await createTenant(stack);
    const template = await tenant.create('/v1/templates', { name: 'Invoices' });
    const second = { 'QGW-Workspace': (await newWorkspace(tenant)).id };
    for (const change of [
      { defaultCredentialId: tenant.credential.id },
      { defaultTemplateId: template.id },
    ]) {
      expect((await tenant.patch('/v1/settings', change, second)).status).toBe(404);
      expect((await tenant.patch('/v1/settings', change)).body).toMatchObject(change);
    }
  });

  it("take no template that names another workspace's credential", async () => {
    const tenant = await createTenant(stack);
    const { client } = await newWorkspace(tenant);
    const template = { name: 'Astray', credentialId: tenant.credential.id };
    expect((await client.post('/v1/templates', template)).status).toBe(404);
  });

  it('are not changed by an integration key through the default template', async () => {
    const tenant = await createTenant(stack);
    const integration = await tenant.withNewKey();
    const { id } = await integration.create('/v1/templates', { name: 'Invoices' });
    const path = `/v1/templates/${id}`;
    const change = { name: 'Mine', credentialId: tenant.credential.id };
    expect((await integration.patch(path, change)).status).toBe(200);
    await tenant.patch('/v1/settings', { defaultTemplateId: id });
    for (const method of ['PATCH', 'PUT', 'DELETE']) {
      expect((await integration.call(method, path, change)).status).toBe(403);
    }
    expect((await tenant.patch(path, change)).status).toBe(200);
  });

  it('show in the audit log when a default comes or goes with its credential or template', async () => {
    const tenant = await createTenant(stack);
    const { id } = await tenant.create('/v1/templates', { name: 'Invoices' });
    await tenant.patch('/v1/settings', { defaultTemplateId: id });
    await tenant.delete(`/v1/templates/${id}`);
    await tenant.delete(`/v1/credentials/${tenant.credential.id}`);
    const { body } = await tenant.get('/v1/audit-events?action=settings.changed');
    expect(body.data.map((event: any) => event.changes)).toEqual([
      { defaultCredentialId: null },
      { defaultTemplateId: null },
      { defaultTemplateId: id },
      { defaultCredentialId: tenant.credential.id },
    ]);
  });

  it('read roots as people save them, and refuse what is no certificate', async () => {
    const tenant = await createTenant(stack);
    const chain: string[] = tenant.credential.certificates;
    const bundle = `\uFEFF# Our roots\n${chain.join('\n')}`.replaceAll('\n', '\r\n');
    const { body } = await tenant.patch('/v1/settings', { trustedRoots: [bundle, chain[0]] });
    const raw = (pem: string) => new X509Certificate(pem).raw;
    expect(body.trustedRoots.map(raw)).toEqual(chain.map(raw));

    const key = '-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----';
    for (const bad of ['root.pem', chain[0]!.slice(0, 300), chain[0] + key]) {
      const answer = await tenant.patch('/v1/settings', { trustedRoots: [chain[0], bad] });
      expect(faultOf(answer)).toBe('400 trustedRoots.1');
    }
  });

  it("lose neither of two admins' changes to the roots", async () => {
    const tenant = await createTenant(stack);
    const [old, first] = tenant.credential.certificates;
    const other = await tenant.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
    const [second] = other.certificates;
    await tenant.patch('/v1/settings', { trustedRoots: [old] });
    await Promise.all([
      tenant.patch('/v1/settings', { addTrustedRoots: [first], removeTrustedRoots: [old] }),
      tenant.at(stack.apis[1]!).patch('/v1/settings', { addTrustedRoots: [second, first] }),
    ]);
    const prints = (pems: string[]) => pems.map((pem) => new X509Certificate(pem).fingerprint256);
    const { trustedRoots } = (await tenant.get('/v1/settings')).body;
    expect(prints(trustedRoots).sort()).toEqual(prints([first, second]).sort());
  });

  it('take no root past the 200th', async () => {
    const tenant = await createTenant(stack);
    await stack.sql(
      'UPDATE workspaces SET trusted_roots = ARRAY(SELECT generate_series(1, 200)::text) WHERE id = $1',
      [tenant.workspaceId],
    );
    const addTrustedRoots = [tenant.credential.certificates[0]];
    const answer = await tenant.patch('/v1/settings', { addTrustedRoots });
    expect(faultOf(answer)).toBe('400 addTrustedRoots');
  });

  it('keep the callback secret out of the database and the audit log', async () => {
    const tenant = await bareTenant();
    const callbackSecret = `whsec_${randomBytes(24).toString('base64')}`;
    await tenant.patch('/v1/settings', { callbackSecret });
    expect((await tenant.get('/v1/settings')).body.callbackSecret).toBe(callbackSecret);
    const [{ encrypted }] = await stack.sql(
      'SELECT encrypted_callback_secret AS encrypted FROM workspaces WHERE id = $1',
      [tenant.workspaceId],
    );
    expect(encrypted.includes(callbackSecret)).toBe(false);
    const [event] = (await tenant.get('/v1/audit-events')).body.data;
    expect(event.changes).toEqual({ callbackSecret: '[hidden]' });
    const weak = await tenant.patch('/v1/settings', { callbackSecret: 'whsec_AAAA' });
    expect(faultOf(weak)).toBe('400 callbackSecret');
  });
});

describe('workspaces', () => {
  it('come with a key that sees no other workspace', async () => {
    const tenant = await bareTenant();
    const { id, apiKey, client } = await newWorkspace(tenant);
    const ids = async (as: ApiClient, path: string) =>
      (await as.get(path)).body.data.map((each: any) => each.id);
    expect(await ids(tenant, '/v1/workspaces')).toEqual([id, tenant.workspaceId]);
    expect(await ids(client, '/v1/workspaces')).toEqual([id]);
    expect(await ids(client, '/v1/api-keys')).toEqual([apiKey.id]);
    expect((await client.get(`/v1/workspaces/${tenant.workspaceId}`)).status).toBe(404);
    expect((await client.get('/v1/me', { 'QGW-Workspace': tenant.workspaceId })).status).toBe(403);
    expect((await client.get('/v1/me', { 'QGW-Workspace': id })).status).toBe(200);
    expect((await client.patch(`/v1/api-keys/${apiKey.id}`, { role: 'admin' })).status).toBe(403);
  });

  it('are out of reach for another organization', async () => {
    const [tenant, { workspaceId }] = await Promise.all([bareTenant(), bareTenant()]);
    const answers = await Promise.all([
      tenant.get('/v1/me', { 'QGW-Workspace': workspaceId }),
      tenant.patch(`/v1/workspaces/${workspaceId}`, { name: 'Mine' }),
      tenant.delete(`/v1/workspaces/${workspaceId}`),
      tenant.post('/v1/api-keys', { name: 'Mine', workspaceId }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([404, 404, 404, 404]);
  });

  it('can be used at once on a process that has the older ones cached', async () => {
    const tenant = await bareTenant();
    for (let round = 0; round < 2; round++) {
      const { id } = await newWorkspace(tenant);
      const { body } = await tenant.at(stack.apis[1]!).get('/v1/me', { 'QGW-Workspace': id });
      expect(body.workspace).toEqual({ id, name: 'Second' });
    }
  });

  it('end with their keys when deleted', async () => {
    const tenant = await bareTenant();
    const { id, client } = await newWorkspace(tenant);
    const elsewhere = client.at(stack.apis[1]!);
    expect((await elsewhere.get('/v1/me')).status).toBe(200);
    expect((await tenant.delete(`/v1/workspaces/${id}`)).status).toBe(204);
    expect((await tenant.get(`/v1/workspaces/${id}`)).status).toBe(404);
    expect((await tenant.get('/v1/me', { 'QGW-Workspace': id })).status).toBe(404);
    expect((await tenant.post('/v1/api-keys', { name: 'Late', workspaceId: id })).status).toBe(404);
    await vi.waitFor(async () => expect((await elsewhere.get('/v1/me')).status).toBe(401), 2000);
  });

  it('never all go, even when two deletions race', async () => {
    const tenant = await bareTenant();
    expect((await tenant.delete(`/v1/workspaces/${tenant.workspaceId}`)).status).toBe(409);
    const { id } = await newWorkspace(tenant);
    const other = await tenant.withNewKey({ role: 'admin', workspaceId: id });
    const answers = await Promise.all([
      tenant.delete(`/v1/workspaces/${tenant.workspaceId}`),
      other.at(stack.apis[1]!).delete(`/v1/workspaces/${id}`),
    ]);
    expect(answers.map(({ status }) => status).sort()).toEqual([204, 409]);
  });
});

describe('the audit log', () => {
  it('tells who changed what, and leaves out what was refused or changed nothing', async () => {
    const tenant = await bareTenant();
    const { id, apiKey } = await newWorkspace(tenant);
    await tenant.patch(`/v1/workspaces/${id}`, { name: 'Renamed' });
    await tenant.patch(`/v1/workspaces/${id}`, { name: 'Renamed' });
    await tenant.patch('/v1/organization', { name: 'Refused', tier: 'free' });
    await tenant.delete(`/v1/workspaces/${id}`);

    const { body, bytes } = await tenant.get('/v1/audit-events');
    expect(body.data.map((event: any) => `${event.actor.type} ${event.action}`)).toEqual([
      'apiKey workspace.deleted',
      'apiKey workspace.changed',
      'apiKey api_key.created',
      'apiKey workspace.created',
      'operator api_key.created',
      'operator workspace.created',
      'operator organization.created',
    ]);
    expect(bytes.includes(apiKey.secret)).toBe(false);
    expect((await tenant.get('/v1/audit-events?action=workspace.changed')).body.data).toEqual([
      {
        id: expect.stringMatching(/^aud_/),
        workspaceId: id,
        actor: { type: 'apiKey', id: tenant.apiKeyId, name: 'First key' },
        action: 'workspace.changed',
        targetId: id,
        changes: { name: 'Renamed' },
        description:
          'The API key “First key” changed the workspace “Second”: renamed it to “Renamed”.',
        workspaceName: 'Second',
        createdAt: expect.any(String),
      },
    ]);
    expect((await (await tenant.withNewKey()).get('/v1/audit-events')).status).toBe(403);
  });

  it('has each cancel and erasure once, and nothing that erasure removes', async () => {
    const tenant = await createTenant(stack);
    const key = await tenant.withNewKey();
    const document = { name: 'Private.txt', content: 'YQ==' };
    const request = { document, format: 'cades', metadata: { Private: 'Private' } };
    const single = (await tenant.post('/v1/signatures', request, ASYNC)).body.id;
    const ofKey = (await key.signHash({}, ASYNC)).body.id;
    const documents = [{ hash: newHash() }, { hash: newHash() }];
    const batch = (await tenant.post('/v1/signature-batches', { documents })).body;
    const upload = (await tenant.create('/v1/documents', document)).id;
    const checked = (await tenant.post('/v1/verifications', { document, signature: 'YQ==' })).body
      .id;
    const template = (await tenant.create('/v1/templates', { name: 'a' })).id;
    const earlier = (await tenant.get('/v1/audit-events')).body.data.length;

    expect((await tenant.delete(`/v1/signatures/${single}`)).status).toBe(409);
    for (const [method, path, body] of [
      ['PATCH', `templates/${template}`, { name: 'a' }],
      ['POST', `api-keys/${key.apiKeyId}/expire`],
      ['PATCH', `signatures/${single}`, { metadata: { Private: 'Private too' } }],
      ['POST', `signatures/${single}/cancel`],
      ['DELETE', `signatures/${single}`],
      ['POST', `signatures/${batch.signatureIds[0]}/cancel`],
      ['POST', `signature-batches/${batch.id}/cancel`],
      ['DELETE', `documents/${upload}`],
      ['DELETE', `verifications/${checked}`],
      ['DELETE', `api-keys/${key.apiKeyId}?cancelWaiting=true`],
    ] as [string, string, object?][]) {
      await Promise.all(stack.apis.map((api) => tenant.at(api).call(method, `/v1/${path}`, body)));
    }

    const { body, bytes } = await tenant.get('/v1/audit-events');
    const events = body.data.slice(0, -earlier).reverse();
    expect(events.map(({ action, targetId }: any) => [action, targetId])).toEqual([
      ['signature.changed', single],
      ['signature.cancelled', single],
      ['signature.erased', single],
      ...batch.signatureIds.map((id: string) => ['signature.cancelled', id]),
      ['signature_batch.cancelled', batch.id],
      ['document.erased', upload],
      ['verification.erased', checked],
      ['api_key.deleted', key.apiKeyId],
      ['signature.cancelled', ofKey],
    ]);
    for (const event of events) {
      expect([event.actor.id, event.workspaceId]).toEqual([tenant.apiKeyId, tenant.workspaceId]);
    }
    expect(bytes.includes('Private')).toBe(false);
    expect((await checkedAuditLog(tenant)).text).not.toContain('Private');
  });

  it('names things as they were called, after they are renamed or deleted', async () => {
    const tenant = await createTenant(stack);
    const { id } = await tenant.create('/v1/templates', { name: 'Draft' });
    await tenant.patch('/v1/settings', { defaultTemplateId: id });
    await tenant.patch(`/v1/templates/${id}`, { name: 'Final' });
    await tenant.delete(`/v1/templates/${id}`);
    const root = new X509Certificate(tenant.credential.certificates.at(-1));
    await tenant.patch('/v1/settings', { addTrustedRoots: [root.toString()] });
    // 0.1.0 recorded only the fingerprints.
    await stack.sql(
      `UPDATE audit_events SET changes = changes - 'addedRoots' - 'removedRoots' WHERE target_id = $1`,
      [tenant.workspaceId],
    );
    const sentences = async (limit: number) =>
      (await tenant.get(`/v1/audit-events?limit=${limit}`)).body.data
        .map(({ description }: any) => description.replace('The API key “First key” ', ''))
        .reverse();
    const nameOf = (subject: string) => /CN=([^,\n]+)/.exec(subject)![1];
    const until = new Date(root.validTo).toISOString().slice(0, 10);
    const label = `“${nameOf(root.subject)}” (${root.fingerprint256.slice(0, 17)}…, valid until ${until})`;
    const settings = 'changed the settings of the workspace “Default”:';
    expect(await sentences(1)).toEqual([`${settings} set the trusted roots to ${label}.`]);

    await tenant.patch('/v1/settings', { trustedRoots: [] });
    await tenant.delete(`/v1/credentials/${tenant.credential.id}`);
    expect(await sentences(9)).toEqual([
      'created the template “Draft”.',
      `${settings} made “Draft” the default template.`,
      'changed the template “Draft”: renamed it to “Final”.',
      `${settings} unset the default template.`,
      'deleted the template “Final”.',
      `${settings} set the trusted roots to ${label}.`,
      `${settings} stopped trusting the root ${label}.`,
      `${settings} unset the default credential.`,
      `deleted the credential “${nameOf(tenant.credential.subject)}”.`,
    ]);
  });

  it('is searched by who and when, also for a key that is gone', async () => {
    const tenant = await bareTenant();
    const key = await tenant.withNewKey({ name: 'Gone' });
    for (const name of ['a', 'b', 'c']) await key.create('/v1/templates', { name });
    await tenant.delete(`/v1/api-keys/${key.apiKeyId}`);
    const found = async (query: string) => (await tenant.get(`/v1/audit-events${query}`)).body;

    const first = await found(`?actorId=${key.apiKeyId}&limit=2`);
    const rest = await found(`?actorId=${key.apiKeyId}&after=${first.nextCursor}`);
    const [c, b, a, ...others] = [...first.data, ...rest.data];
    expect([a.changes.name, b.changes.name, c.changes.name, ...others]).toEqual(['a', 'b', 'c']);
    expect((await found(`?createdAfter=${a.createdAt}&createdBefore=${c.createdAt}`)).data).toEqual(
      [b],
    );
    expect((await found('?actorId=operator')).data).toHaveLength(3);
    expect(faultOf(await tenant.get('/v1/audit-events?createdAfter=soon'))).toBe(
      '400 createdAfter',
    );

    const two = await found('/actors?limit=2');
    const last = await found(`/actors?after=${two.nextCursor}`);
    expect([...two.data, ...last.data].map(({ name }) => name)).toEqual([
      'Operator',
      'Gone',
      'First key',
    ]);
    const stranger = await bareTenant();
    expect((await stranger.get(`/v1/audit-events?actorId=${key.apiKeyId}`)).body.data).toEqual([]);
  });

  it('is one chain under concurrent writers, readers and a late commit', async () => {
    const tenant = await bareTenant();
    const insert = `INSERT INTO audit_events
      SELECT $2 || n, $1, NULL, '{}', 'signature.erased', 'sig_', '{}', now() - interval '1 day'
      FROM generate_series(1, $3) n`;
    const slow = new pg.Client(stack.env.DATABASE_URL);
    await slow.connect();
    onTestFinished(() => slow.end());
    await slow.query('BEGIN');
    await slow.query(insert, [tenant.organizationId, 'aud_late', 1]);
    await stack.sql(insert, [tenant.organizationId, 'aud_many', 1100]);

    const seen = await Promise.all(
      [0, 1, 0, 1, 0, 1].map(async (index, n) => {
        const client = tenant.at(stack.apis[index]!);
        const { id } = await client.create('/v1/templates', { name: `T${n}` });
        const log = await checkedAuditLog(client);
        expect(log.events.slice(0, log.head.count).some((it) => it.targetId === id)).toBe(true);
        return log;
      }),
    );
    await slow.query('COMMIT');

    const { text, events, head } = await checkedAuditLog(tenant);
    expect(seen.filter((log) => !text.startsWith(log.text))).toHaveLength(0);
    expect(new Set(seen.map((log) => log.head.publicKey)).size).toBe(1);
    expect([head.count, new Set(events.map(({ id }) => id)).size]).toEqual([1110, 1110]);
    expect(events.at(-1).id).toBe('aud_late1');
  });

  it('is exported by the command line, whose check finds a row that was edited', async () => {
    const tenant = await bareTenant();
    const folder = await temporaryFolder();
    onTestFinished(() => folder.remove());
    const [log, head, key] = ['log', 'head', 'key'].map((name) => join(folder.path, name)) as [
      string,
      string,
      string,
    ];
    const env = { QGW_URL: tenant.url, QGW_API_KEY: tenant.secret };
    const verify = () => runCommand(['audit', 'verify', log, '--head', head, '--key', key]);
    const [printed] = await Promise.all([
      runCommand(['audit', 'export', '--head', head], env),
      runCommand(['audit', 'key', '--out', key], env),
    ]);
    expect(printed).toEqual({ code: 0, output: (await checkedAuditLog(tenant)).text });
    await tenant.patch('/v1/organization', { name: 'Later' });
    await runCommand(['audit', 'export', '--out', log], env);
    expect(await readFile(log, 'utf8')).toContain('Later');
    expect(await verify()).toEqual({ code: 0, output: expect.stringContaining('first 3 of 4') });

    await stack.sql(`UPDATE audit_events SET changes = '{}' WHERE target_id = $1`, [
      tenant.workspaceId,
    ]);
    await writeFile(log, (await tenant.get('/v1/audit-events/export')).bytes);
    expect(await verify()).toEqual({ code: 1, output: expect.stringMatching(/^Line 2 does not/) });
  });

  it('has every sign-in, with its way in', async () => {
    const operator = operatorOf(stack);
    const email = 'owner@example.com';
    const created = { name: 'Team', tier: 'team', ownerEmail: email };
    const { id, ownerInviteUrl } = await operator.create('/admin/v1/organizations', created);
    const owner = await new MemberClient(operator.url).accept(ownerInviteUrl);
    await owner.delete('/dashboard/api/session');
    expect((await owner.signIn(email, 'not the right one')).status).toBe(401);
    await owner.signIn(email);
    const reset = await operator.create(`/admin/v1/organizations/${id}/owner-links`, { email });
    await owner.accept(reset.url);

    const { data } = (await owner.get(`/v1/audit-events?targetId=${owner.session.member.id}`)).body;
    const sessions = data.filter(({ action }: any) => action.startsWith('member.signed_'));
    expect(sessions.reverse()).toMatchObject([
      { action: 'member.signed_in', changes: { method: 'invitation' }, actor: { name: email } },
      { action: 'member.signed_out', description: `${email} signed out.` },
      { action: 'member.signed_in', changes: { method: 'password' } },
      { action: 'member.signed_in', changes: { method: 'reset-link' } },
    ]);
  });
});

it.each([
  ['workspaces', 'workspaces'],
  ['api-keys', 'api_keys'],
  ['templates', 'templates'],
  ['organization', 'organizations'],
])(
  'refuses a blank name in /v1/%s, but for one that is already stored',
  async (resource, table) => {
    const tenant = await createTenant(stack, { credential: null });
    const isOwn = resource === 'organization';
    const id = isOwn
      ? tenant.organizationId
      : (await tenant.create(`/v1/${resource}`, { name: 'A' })).id;
    const path = isOwn ? '/v1/organization' : `/v1/${resource}/${id}`;
    const name = ' \u00a0\u200b';
    const answers = [
      await tenant.patch(path, { name }),
      isOwn
        ? await operatorOf(stack).post('/admin/v1/organizations', { name, tier: 'free' })
        : await tenant.post(`/v1/${resource}`, { name }),
    ];
    for (const { body } of answers) {
      expect(body.details.fields).toEqual([{ field: 'name', message: 'must not be blank' }]);
    }
    await stack.sql(`UPDATE ${table} SET name = $2 WHERE id = $1`, [id, name]);
    expect((await tenant.patch(path, { name })).status).toBe(200);
  },
);
