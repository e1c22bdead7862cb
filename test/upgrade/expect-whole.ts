import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { ApiClient, operatorOf } from '../support/api-client.js';
import { checkedAuditLog } from '../support/audit-chain.js';
import { MemberClient } from '../support/member-client.js';
import { expectSoundSignature, pdfsig } from '../support/pdf-validators.js';
import { query } from '../support/servers.js';
import type { Stack } from '../support/stack.js';
import { textLines } from '../support/rendered-page.js';
import { type Receiver, verified } from '../support/webhook-receiver.js';
import {
  inline,
  OWNER,
  PDF,
  PDF_PASSWORD,
  REPLAYED,
  sha256,
  SLOWLY,
  type Stored,
} from './store-everything.js';

const tenantOf = (stack: Stack, stored: Stored) => new ApiClient(stack.apis[0]!.url, stored.secret);

/** Before any worker of the new release has run: all reads as it did, and every secret still works. */
export async function expectReadsTheSame(stack: Stack, stored: Stored) {
  const tenant = tenantOf(stack, stored);
  for (const [path, answer] of Object.entries(stored.answers)) {
    expect((await tenant.get(path)).body, path).toMatchObject(asCorrected(answer, stored));
  }
  const { events } = await checkedAuditLog(tenant);
  expect(events).toMatchObject(stored.answers['/v1/audit-events'].data.toReversed());
  for (const { description } of (await tenant.get('/v1/audit-events')).body.data) {
    expect(description).not.toMatch(/undefined|former root|(key|cred|ws|tpl|wh|mem|inv|org)_/);
  }
  expect(Object.keys(stored.files)).toHaveLength(10);
  for (const [path, hash] of Object.entries(stored.files)) {
    expect(sha256((await tenant.get(path)).bytes), path).toBe(hash);
  }

  await expectMonthsCounted(stack);

  const verification = `/v1/verifications/${stored.answers['/v1/verifications'].data[0].id}`;
  expect((await tenant.get(verification)).body.signatures).toMatchObject([
    { verdict: 'VALID', indication: 'TOTAL-PASSED', subIndication: null, chain: [] },
  ]);
  expect(textLines((await tenant.get(`${verification}/report`)).bytes)).toContain('Not recorded.');

  const listed = async (query: string) => (await tenant.get(`/v1/signatures?${query}`)).body.data;
  const ordered = (await listed('limit=200')).filter(({ metadata }: any) => metadata.order === '1');
  expect(ordered).not.toEqual([]);
  expect(await listed('metadata[order]=1')).toEqual(ordered);
  expect(await listed('search=signe')).toMatchObject([{ id: stored.ended.referenced }]);
  expect(await listed('errorCode=9009')).toMatchObject([{ id: stored.ended.expired }]);

  expect((await tenant.get('/v1/settings')).body.retentionEffectiveAt).toBeNull();
  const repeatedBatch = await tenant.get(`/v1/signature-batches/${stored.waiting.repeatedBatch}`);
  expect(repeatedBatch.body).toMatchObject({ status: 'WAIT_SIGN', total: 2, done: 0, reused: 2 });
  const before = await tenant.get(`/v1/signatures/${stored.ended.referenced}`);
  expect(before.body.certificate).toBeNull();
  // Its options were wiped when it ended, and it must not be signed without them.
  expect((await tenant.post(`/v1/signatures/${stored.ended.expired}/retry`)).status).toBe(410);

  for (const secret of stored.bulkSecrets) {
    expect((await new ApiClient(tenant.url, secret).get('/v1/me')).status).toBe(200);
  }
  const session = await new ApiClient(tenant.url).get('/v1/me', { Cookie: stored.cookie });
  expect(session.status).toBe(200);
  expect((await new MemberClient(tenant.url).signIn(OWNER)).status).toBe(200);
  await new MemberClient(tenant.url).accept(stored.invitationUrl);

  const replay = await tenant.post('/v1/signatures', REPLAYED.body, REPLAYED.headers);
  expect(replay.body.id).toBe(stored.ended.replayed);
  const repeat = { document: inline(PDF, { reference: 'signed' }), reason: 'Approved' };
  expect((await tenant.post('/v1/signatures', repeat)).body.id).toBe(stored.ended.referenced);
}

/** The stored signatures may be of any month, so this does not ask the API for the current one. */
async function expectMonthsCounted(stack: Stack) {
  const months = await query(
    stack.env.DATABASE_URL,
    `SELECT used_in_month(organization_id, min(created_at)) AS used,
       (count(*) FILTER (WHERE status <> 'ERROR'))::integer AS unfailed
     FROM signatures GROUP BY organization_id, month_of(created_at)`,
  );
  expect(months.some(({ unfailed }) => unfailed > 0)).toBe(true);
  expect(months.filter(({ used, unfailed }) => used !== unfailed)).toEqual([]);
}

/** 0.1.0 called a batch that was sent again empty and done, while its members still waited. */
function asCorrected(answer: any, stored: Stored): any {
  if (answer.data)
    return { ...answer, data: answer.data.map((it: any) => asCorrected(it, stored)) };
  return answer.id === stored.waiting.repeatedBatch ? { id: answer.id } : answer;
}

/** With a worker: what waited is signed as it was asked for, and each credential signs anew. */
export async function expectWorkGoesOn(stack: Stack, stored: Stored, receiver: Receiver) {
  const tenant = tenantOf(stack, stored);
  const { waiting, webhook } = stored;
  const signed = async (id: string) => {
    expect(await tenant.ended(id)).toMatchObject({ status: 'DONE' });
    return tenant.download(id);
  };
  await operatorOf(stack).post('/admin/v1/signers/software/resume');

  const visible = await signed(waiting.visible);
  await expectSoundSignature(PDF, visible);
  const text = execFileSync('pdftotext', ['-', '-'], { input: visible }).toString();
  expect(text).toContain('From the template');
  expect(visible.toString('latin1')).toMatch(/\/Subtype ?\/Image/);
  expect(await pdfsig(await signed(waiting.encrypted), PDF_PASSWORD)).toMatchObject([
    { validation: 'Signature is Valid.' },
  ]);
  const verify = async (document: Buffer, more: object = {}) =>
    (await tenant.post('/v1/verifications', { document: inline(document), ...more })).body
      .signatures[0];
  expect(await verify(visible)).toMatchObject({ reason: 'Kept through the upgrade' });
  expect(await verify(await signed(waiting.unstamped))).toMatchObject({ intact: true, level: 'T' });
  const signature = (await signed(waiting.unstampedCms)).toString('base64');
  expect(await verify(PDF, { signature })).toMatchObject({ intact: true, level: 'T' });
  for (const id of [waiting.batch, waiting.repeatedBatch]) {
    await expect
      .poll(async () => (await tenant.get(`/v1/signature-batches/${id}`)).body, SLOWLY)
      .toMatchObject({ status: 'DONE', total: 2, done: 2 });
  }

  for (const credentialId of stored.credentialIds) {
    const { id } = (await tenant.sign(PDF, { credentialId })).body;
    await expectSoundSignature(PDF, await signed(id));
  }

  // Nobody has asked for an export of these, so it is the worker that links them.
  const unlinked = `SELECT FROM audit_events WHERE line IS NULL AND action = 'member.joined'`;
  await expect.poll(() => query(stack.env.DATABASE_URL, unlinked), SLOWLY).toEqual([]);

  // An event from before the upgrade, which its receiver had refused, still arrives.
  const eventOf = (id: string) => receiver.received.find(({ body }) => body.includes(id));
  await expect.poll(() => eventOf(stored.ended.referenced), SLOWLY).toBeDefined();
  await expect.poll(() => eventOf(waiting.visible), SLOWLY).toBeDefined();
  for (const secret of webhook.secrets) {
    expect(verified(eventOf(stored.ended.referenced)!, secret).type).toBe('signature.completed');
  }
}

/** The migration counted what was stored: erasing it all leaves neither less nor more than nothing. */
export async function expectStorageCounted(stack: Stack, stored: Stored) {
  const tenant = tenantOf(stack, stored);
  const storageBytes = async () =>
    (await operatorOf(stack).get(`/admin/v1/organizations/${stored.organizationId}`)).body
      .storageBytes;
  expect(await storageBytes()).toBeGreaterThan(0);
  for (const list of ['/v1/signatures', '/v1/documents', '/v1/verifications']) {
    for (const { id } of (await tenant.get(list)).body.data) await tenant.delete(`${list}/${id}`);
  }
  expect(await storageBytes()).toBe(0);
  await expectMonthsCounted(stack);
}
