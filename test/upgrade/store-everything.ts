import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { ApiClient, ASYNC, createTenant, newHash, operatorOf } from '../support/api-client.js';
import { MemberClient } from '../support/member-client.js';
import { createTestIdentity } from '../support/openssl-pki.js';
import type { TimestampStandIn } from '../support/openssl-tsa.js';
import { qpdfRewrite } from '../support/pdf-validators.js';
import { samplePng } from '../support/sample-images.js';
import { samplePdf } from '../support/sample-pdfs.js';
import type { Stack } from '../support/stack.js';
import type { Receiver } from '../support/webhook-receiver.js';

export const SLOWLY = { timeout: 30_000, interval: 100 };
export const OWNER = 'owner@example.com';
export const PDF_PASSWORD = 'open sesame';
export const PDF = samplePdf({ text: 'Stored before the upgrade' });
export const REPLAYED = { body: { document: inline(PDF) }, headers: { 'Idempotency-Key': 'once' } };

const BOX = { page: 1, x: 50, y: 300, width: 220, height: 60 };
const LISTS = [
  ...['api-keys', 'credentials', 'documents', 'signatures', 'signature-batches', 'templates'],
  ...['verifications', 'webhooks', 'workspaces', 'audit-events'],
];

export function inline(file: Buffer, more: object = {}) {
  return { content: file.toString('base64'), ...more };
}

export const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');

interface Surroundings {
  stack: Stack;
  sql: Stack['sql'];
  authority: TimestampStandIn;
  receiver: Receiver;
}

/** It is plain JSON, so that it can lie beside a dump. */
export type Stored = Awaited<ReturnType<typeof storeEverything>>;

/** Uses the old release as a customer would, and leaves signatures in every state of waiting. */
export async function storeEverything(surroundings: Surroundings) {
  const { stack, receiver } = surroundings;
  const organization = await operatorOf(stack).create('/admin/v1/organizations', {
    name: 'Before the upgrade',
    tier: 'platform',
    limits: { backlog: 777 },
    ownerEmail: OWNER,
  });
  const tenant = new ApiClient(stack.apis[0]!.url, organization.apiKey.secret);
  const account = await storeAccount(tenant, organization.ownerInviteUrl);
  receiver.answer = 503;
  const webhook = await tenant.create('/v1/webhooks', { url: receiver.url });
  const rotated = (await tenant.post(`/v1/webhooks/${webhook.id}/rotate-secret`)).body;
  const ended = await storeEnded(tenant, account, surroundings);
  const waiting = await storeWaiting(tenant, account, surroundings);
  await receiver.got(1);

  return {
    ...account,
    ended,
    waiting,
    organizationId: organization.id as string,
    secret: tenant.secret!,
    webhook: { id: webhook.id as string, secrets: [webhook.secret, rotated.secret] as string[] },
    answers: await readEverything(tenant),
    files: await hashFiles(tenant),
  };
}

type Account = Awaited<ReturnType<typeof storeAccount>>;

async function storeAccount(tenant: ApiClient, ownerInviteUrl: string) {
  const identity = await createTestIdentity({ days: 7300 });
  const { privateKeyPem: privateKey, chainPem: certificates, rootPem } = identity;
  const content = (await identity.pkcs12('secret')).toString('base64');
  const credentialIds: string[] = [];
  for (const body of [
    { kind: 'sandbox', keyType: 'ec' },
    { kind: 'pem', privateKey, certificates },
    { kind: 'pkcs12', content, password: 'secret' },
  ]) {
    credentialIds.push((await tenant.create('/v1/credentials', body)).id);
  }
  const appearance = { ...BOX, text: 'From the template', image: samplePng().toString('base64') };
  const template = await tenant.create('/v1/templates', { name: 'Stamp', appearance });
  await tenant.patch('/v1/settings', { retentionDays: 3650, trustedRoots: [rootPem] });
  await tenant.create('/v1/workspaces', { name: 'Second' });

  const key = await tenant.withNewKey({ priority: 'bulk' });
  const regenerated = (await tenant.post(`/v1/api-keys/${key.apiKeyId}/regenerate`)).body;
  const owner = await new MemberClient(tenant.url).accept(ownerInviteUrl);
  const invitation = { email: 'invited@example.com', role: 'member' };
  return {
    credentialIds,
    templateId: template.id as string,
    bulkSecrets: [key.secret, regenerated.secret] as string[],
    cookie: owner.cookie,
    invitationUrl: (await owner.create('/dashboard/api/invitations', invitation)).url as string,
  };
}

async function storeEnded(tenant: ApiClient, account: Account, { stack, sql }: Surroundings) {
  const end = async (body: object, headers?: Record<string, string>): Promise<string> => {
    const answer = (await tenant.post('/v1/signatures', body, headers)).body;
    return (await tenant.ended(answer.id ?? answer.details.signatureId)).id;
  };
  // Content of more than a MiB is stored and read in slices. A dump is kept small.
  const large = Buffer.concat([PDF, Buffer.alloc(process.env.QGW_TEST_WRITE_DUMP ? 1 : 2.5e6)]);
  const upload = await tenant.create('/v1/documents', inline(large, { name: 'large.bin' }));
  await end({ document: { id: upload.id }, format: 'cades' });
  const shared = await tenant.create('/v1/documents', inline(PDF, { name: 'Zoë.pdf' }));
  const replayed = await end(REPLAYED.body, REPLAYED.headers);
  const referenced = await end({
    document: inline(PDF, { reference: 'signed' }),
    reason: 'Approved',
    metadata: { order: '1' },
  });
  await end({ document: { id: shared.id }, templateId: account.templateId });
  await end({ document: inline(PDF), level: 'T', credentialId: account.credentialIds[1] });
  await end({ document: { hash: newHash() }, format: 'raw' });
  await end({ document: inline(Buffer.from('%PDF-1.7 and no more')) });
  const erased = await end({ document: inline(PDF, { reference: 'erased' }) });
  await tenant.delete(`/v1/signatures/${erased}`);
  await tenant.post('/v1/verifications', { document: inline(await tenant.download(referenced)) });
  const batch = { documents: [{ hash: newHash() }, { hash: newHash() }] };
  for (const id of (await tenant.post('/v1/signature-batches', batch)).body.signatureIds) {
    await tenant.ended(id);
  }

  const neighbour = await createTenant(stack);
  await neighbour.ended((await neighbour.sign()).body.id);
  await operatorOf(stack).post('/admin/v1/signers/software/pause');
  const cancelled = (await tenant.sign(PDF)).body.id;
  await tenant.post(`/v1/signatures/${cancelled}/cancel`);
  const expired: string = (await tenant.sign(PDF, { reason: 'Too late' })).body.id;
  await sql('UPDATE backlog SET expires_at = now()');
  await tenant.ended(expired);
  await operatorOf(stack).post('/admin/v1/signers/software/resume');
  return { replayed, referenced, erased, expired };
}

async function storeWaiting(tenant: ApiClient, account: Account, surroundings: Surroundings) {
  const { stack, sql, authority, receiver } = surroundings;
  const accept = async (file: Buffer, options: object): Promise<string> =>
    (await tenant.sign(file, options, ASYNC)).body.id;

  authority.failing = () => true;
  const unstamped = await accept(PDF, { level: 'T' });
  const unstampedCms = await accept(PDF, { level: 'T', format: 'cades' });
  await expect.poll(() => sql('SELECT FROM signed_values'), SLOWLY).toHaveLength(2);

  await operatorOf(stack).post('/admin/v1/signers/software/pause');
  const visible = await accept(PDF, {
    templateId: account.templateId,
    reason: 'Kept through the upgrade',
    callback: { url: receiver.url },
  });
  const locked = await qpdfRewrite(PDF, ['--encrypt', PDF_PASSWORD, 'owner', '256', '--']);
  const encrypted = await accept(locked, { documentPassword: PDF_PASSWORD });
  const documents = ['first', 'second'].map((reference) => inline(PDF, { reference }));
  const sendBatch = async (): Promise<string> =>
    (await tenant.post('/v1/signature-batches', { documents, priority: 'bulk' })).body.id;
  const [batch, repeatedBatch] = [await sendBatch(), await sendBatch()];
  return { unstamped, unstampedCms, visible, encrypted, batch, repeatedBatch };
}

/** Every answer, by its path. */
async function readEverything(tenant: ApiClient) {
  const answers: Record<string, any> = {};
  for (const path of ['me', 'organization', 'settings']) {
    answers[`/v1/${path}`] = (await tenant.get(`/v1/${path}`)).body;
  }
  const today = new Date().toISOString().slice(0, 10);
  const usage = `/v1/usage?from=${today}&to=${today}`;
  answers[usage] = (await tenant.get(usage)).body;
  for (const list of LISTS) {
    const { data } = (answers[`/v1/${list}`] = (await tenant.get(`/v1/${list}`)).body);
    if (list === 'audit-events') continue;
    for (const { id } of data) {
      answers[`/v1/${list}/${id}`] = (await tenant.get(`/v1/${list}/${id}`)).body;
    }
  }
  return answers;
}

/** The hash of every file that can be downloaded, by its path. */
async function hashFiles(tenant: ApiClient) {
  const hashes: Record<string, string> = {};
  for (const list of ['/v1/signatures', '/v1/documents']) {
    for (const { id } of (await tenant.get(list)).body.data) {
      const { status, bytes } = await tenant.get(`${list}/${id}/content`);
      if (status === 200) hashes[`${list}/${id}/content`] = sha256(bytes);
    }
  }
  return hashes;
}
