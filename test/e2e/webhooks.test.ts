import { describe, expect, it } from 'vitest';
import { EVENT_TYPES } from '#events';
import { type Answer, ASYNC, form, newHash, operatorOf } from '../support/api-client.js';
import { createTestIdentity } from '../support/openssl-pki.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { KEPT_FOR_BILLING, storedText } from '../support/stored-text.js';
import { type Received, verified } from '../support/webhook-receiver.js';
import { useWebhookRig } from '../support/webhook-rig.js';

const rig = useWebhookRig();

const faultOf = ({ status, body }: Answer) => `${status} ${body.details?.fields?.[0].field}`;
const hashes = (count: number) => Array.from({ length: count }, () => ({ hash: newHash() }));
const eventOf = ({ body }: Received) => JSON.parse(body);

describe('a webhook', () => {
  it("gets its own workspace's events of its types, signed, as the API shows them", async () => {
    const [tenant, stranger] = [await rig.tenant(), await rig.tenant()];
    await tenant.signHash();
    const all = await rig.subscribe(tenant);
    const failures = await rig.subscribe(tenant, 204, { events: ['signature.failed'] });
    const strangers = await rig.subscribe(stranger);

    const documents = [samplePdf(), Buffer.from('text')].map((file) => ({
      content: file.toString('base64'),
    }));
    const metadata = { note: 'Grüße' };
    const batch = (await tenant.post('/v1/signature-batches', { documents, metadata })).body;
    await all.got(3);
    await rig.settled();

    const shown = async (type: string, path: string) => ({
      id: expect.stringMatching(/^evt_/),
      type,
      timestamp: expect.stringMatching(/^\d{4}-.*\.\d{3}Z$/),
      data: (await tenant.get(path)).body,
    });
    const events = all.received.map((each) => verified(each, all.secret));
    events.sort((a, b) => (a.type < b.type ? -1 : 1));
    expect(events).toEqual([
      await shown('signature.completed', `/v1/signatures/${batch.signatureIds[0]}`),
      await shown('signature.failed', `/v1/signatures/${batch.signatureIds[1]}`),
      await shown('signature_batch.completed', `/v1/signature-batches/${batch.id}`),
    ]);
    expect(new Set(events.map(({ id }) => id)).size).toBe(3);
    expect(failures.received.map((each) => verified(each, failures.secret))).toEqual([events[1]]);
    expect(failures.received[0]!.headers['webhook-id']).toBe(events[1].id);
    expect(() => verified(failures.received[0]!, all.secret)).toThrow();
    expect(strangers.received).toEqual([]);
  });

  it('is changed, replaced and deleted, with no secret in the database or the audit log', async () => {
    const tenant = await rig.tenant();
    const { url } = await rig.receiver();
    const { secret, ...made } = await tenant.create('/v1/webhooks', { url: `${url}?token=t0ken` });
    const path = `/v1/webhooks/${made.id}`;
    expect(made.events).toEqual(EVENT_TYPES);
    expect((await tenant.get('/v1/webhooks')).body.data).toEqual([made]);

    const changes = { events: ['signature.failed'], enabled: false };
    const changed = (await tenant.patch(path, changes)).body;
    expect(changed).toEqual({ ...made, ...changes, disabledReason: 'manual' });
    expect((await tenant.call('PUT', path, changed)).body).toEqual(changed);
    expect((await tenant.call('PUT', path, { url })).body).toEqual({ ...made, url });
    const stored = await storedText(rig.stack);
    for (const text of [secret, Buffer.from(secret).toString('hex'), 't0ken']) {
      expect(stored).not.toContain(text);
    }

    const deleted = await tenant.delete(path);
    expect(deleted.headers.get('RateLimit-Policy')).toContain('"webhook-key";q=60');
    expect([deleted.status, (await tenant.get(path)).status]).toEqual([204, 404]);
    const audit = (await tenant.get(`/v1/audit-events?targetId=${made.id}`)).body.data;
    expect(audit.map(({ action }: any) => action.slice('webhook.'.length)).join()).toBe(
      'deleted,changed,changed,created',
    );
  });

  it('is refused with a URL that is plainly not allowed, an unknown event, or as the 101st', async () => {
    const tenant = await rig.tenant({ limits: { 'webhook-key': 200, 'webhook-org': 200 } });
    const { url: good, path } = await rig.subscribe(tenant);
    for (const url of ['hooks', good.replace('http', 'ftp'), good + 'ü'.repeat(1000)]) {
      expect(faultOf(await tenant.post('/v1/webhooks', { url }))).toBe('400 url');
      expect(faultOf(await tenant.patch(path, { url }))).toBe('400 url');
      expect(faultOf(await tenant.signHash({ callback: { url } }))).toBe('400 callback.url');
      const template = await tenant.post('/v1/templates', { name: 'a', callback: { url } });
      expect(faultOf(template)).toBe('400 callback.url');
    }
    for (const events of [[], ['signature.done'], 'signature.failed']) {
      expect(faultOf(await tenant.patch(path, { events }))).toBe('400 events');
    }
    for (let i = 1; i < 100; i++) await tenant.create('/v1/webhooks', { url: good });
    expect((await tenant.post('/v1/webhooks', { url: good })).body.code).toBe(9013);
  });

  it('logs each attempt without the reply, keeps its id, and sends nothing erased', async () => {
    const tenant = await rig.tenant();
    const hook = await rig.subscribe(tenant, (response) => response.writeHead(302).end('private'));
    const { id } = (await tenant.signHash({ metadata: { client: 'confidential' } })).body;
    const pending = await hook.attempted(1);
    expect(pending).toMatchObject({ status: 'pending', subjectId: id, webhookId: hook.id });
    expect(await storedText(rig.stack)).not.toContain('private');

    await tenant.delete(`/v1/signatures/${id}`);
    hook.answer = 200;
    expect((await tenant.post(`${hook.path}/deliveries/${pending.id}/retry`)).status).toBe(202);
    await expect.poll(() => hook.log('?status=delivered'), { timeout: 10_000 }).toHaveLength(1);
    const [{ attempts, nextAttemptAt }] = await hook.log();
    expect([attempts[0], attempts.at(-1), nextAttemptAt]).toMatchObject([
      { responseStatus: 302, error: 'bad-status' },
      { responseStatus: 200, error: null },
      null,
    ]);
    const [first, last] = [hook.received[0]!, hook.received.at(-1)!];
    expect([first, last].map((each) => verified(each, hook.secret))).toMatchObject([
      { id: pending.eventId, data: { metadata: { client: 'confidential' } } },
      { id: pending.eventId, data: { id } },
    ]);
    expect(last.body).not.toContain('confidential');
    expect(eventOf(last).data.result).not.toHaveProperty('content');
  });

  it('is disabled by a 410, can still be tested, and is enabled again', async () => {
    const tenant = await rig.tenant();
    const hook = await rig.subscribe(tenant, 410);
    await tenant.signHash();
    expect((await hook.attempted(1)).status).toBe('failed');
    expect((await tenant.get(hook.path)).body.disabledReason).toBe('gone');

    hook.answer = 200;
    await tenant.signHash();
    const test = await tenant.post(`${hook.path}/test`);
    expect(test.headers.get('RateLimit-Policy')).toContain('"webhook-test-key";q=10');
    await rig.settled();
    expect((await tenant.get(hook.path)).body.enabled).toBe(false);
    await tenant.patch(hook.path, { enabled: true });
    const { id } = (await tenant.signHash()).body;
    await rig.settled();
    expect(hook.received.slice(1).map((each) => verified(each, hook.secret))).toMatchObject([
      { id: test.body.eventId, type: 'webhook.test', data: { id: hook.id } },
      { data: { id } },
    ]);
  });

  it('is not called again once it is disabled or deleted', async () => {
    const tenant = await rig.tenant();
    const [disabled, deleted] = [
      await rig.subscribe(tenant, 500),
      await rig.subscribe(tenant, 500),
    ];
    await tenant.signHash();
    await rig.settled();
    await tenant.patch(disabled.path, { enabled: false });
    await tenant.delete(deleted.path);
    await rig.advance('7 seconds');
    await rig.settled();
    expect([disabled.received.length, deleted.received.length]).toEqual([1, 1]);
    expect(await disabled.log()).toMatchObject([
      { status: 'failed', attempts: [{ error: 'bad-status' }, { error: 'webhook-disabled' }] },
    ]);
  });

  it('goes with its deliveries when its organization is deleted', async () => {
    const tenant = await rig.tenant();
    const hook = await rig.subscribe(tenant, 500);
    await tenant.signHash({ callback: { url: hook.url } });
    await hook.got(2);
    await operatorOf(rig.stack).delete(`/admin/v1/organizations/${tenant.organizationId}`);
    await expect
      .poll(() => storedText(rig.stack, KEPT_FOR_BILLING), { timeout: 15_000, interval: 300 })
      .not.toMatch(new RegExp(`${hook.url}|${tenant.organizationId}`));
  });
});

describe('a callback', () => {
  it("gets the request's final event alone, signed with the workspace's secret", async () => {
    const tenant = await rig.tenant();
    const receiver = await rig.receiver();
    const to = (path: string) => ({ url: receiver.url + path });
    const template = await tenant.create('/v1/templates', { name: 'a', callback: to('template') });
    const templateId = template.id;
    const parts = { file: new File(['text'], 'a'), callback: JSON.stringify(to('form')) };
    const failed = await tenant.post('/v1/signatures', form(parts));
    const batch = await tenant.post('/v1/signature-batches', {
      documents: hashes(3),
      callback: to('batch'),
      templateId,
    });
    const signature = await tenant.signHash({ templateId });
    await receiver.got(3);
    await rig.settled();

    const { callbackSecret } = (await tenant.get('/v1/settings')).body;
    const got = receiver.received.map((each) => {
      const { type, data } = verified(each, callbackSecret);
      return `${each.path} ${type} ${data.id}`;
    });
    expect(got.sort()).toEqual([
      `/batch signature_batch.completed ${batch.body.id}`,
      `/form signature.failed ${failed.body.details.signatureId}`,
      `/template signature.completed ${signature.body.id}`,
    ]);

    const log = await tenant.get(`/v1/callback-deliveries?subjectId=${batch.body.id}`);
    expect(log.body.data).toMatchObject([{ callbackUrl: to('batch').url, status: 'delivered' }]);
    await tenant.post(`/v1/callback-deliveries/${log.body.data[0].id}/retry`);
    expect((await receiver.got(4))[3]!.path).toBe('/batch');
  });

  it('is answered for each request that repeats a reference, but not for a replay', async () => {
    const tenant = await rig.tenant();
    const [hook, receiver] = [await rig.subscribe(tenant), await rig.receiver()];
    const document = { hash: newHash(), reference: 'invoice-1' };
    const send = (path: string, headers: object = {}) =>
      tenant.signHash(
        { document, callback: { url: receiver.url + path } },
        { ...ASYNC, ...headers },
      );

    await operatorOf(rig.stack).post('/admin/v1/signers/software/pause');
    for (const path of '00123456789') expect((await send(path)).status).toBe(202);
    expect(faultOf(await send('eleventh'))).toBe('400 callback.url');
    await operatorOf(rig.stack).post('/admin/v1/signers/software/resume');
    await receiver.got(10);
    for (let i = 0; i < 2; i++) {
      await send('late', { 'Idempotency-Key': 'once' });
      await rig.settled();
    }

    expect(receiver.received.map(({ path }) => path.slice(1)).sort()).toEqual([
      ...'0123456789',
      'late',
    ]);
    expect(hook.received).toHaveLength(1);
    const ids = new Set([...hook.received, ...receiver.received].map((each) => eventOf(each).id));
    expect(ids.size).toBe(1);
  });
});

describe('as time passes', () => {
  it('a replaced secret signs beside the new one for 24 hours', async () => {
    const tenant = await rig.tenant();
    const hook = await rig.subscribe(tenant);
    const rotate = async () => (await tenant.post(`${hook.path}/rotate-secret`)).body.secret;
    const secrets = [hook.secret, await rotate()];
    async function verifying() {
      const count = hook.received.length;
      await tenant.post(`${hook.path}/test`);
      const request = (await hook.got(count + 1)).at(-1)!;
      await rig.settled();
      const results = secrets.map((secret) =>
        Promise.resolve().then(() => verified(request, secret)),
      );
      return (await Promise.allSettled(results)).map(({ status }) => status === 'fulfilled');
    }

    expect(await verifying()).toEqual([true, true]);
    await rig.advance('23 hours 55 minutes');
    secrets.push(await rotate());
    expect(await verifying()).toEqual([true, true, true]);
    await rig.advance('5 minutes');
    expect(await verifying()).toEqual([false, true, true]);
  });

  it('a delivery is retried for 72 hours, and a webhook that only failed is disabled', async () => {
    const tenant = await rig.tenant();
    const [dead, flaky] = [await rig.subscribe(tenant, 503), await rig.subscribe(tenant, 503)];
    await tenant.signHash();
    let delivery = await dead.attempted(1);
    for (let count = 2; delivery.status === 'pending'; count++) {
      expect((await tenant.get(dead.path)).body.enabled).toBe(true);
      if (count === 3) await rig.stack.redis.flush();
      if (count === 10) {
        await rig.settled();
        flaky.answer = 200;
        await tenant.post(`${flaky.path}/test`);
        await rig.settled();
        flaky.answer = 503;
      }
      await rig.advanceTo(delivery.nextAttemptAt);
      delivery = await dead.attempted(count);
    }

    const seconds = delivery.attempts.map(({ at }: any) => Date.parse(at) / 1000);
    expect(seconds[1] - seconds[0]).toBeGreaterThanOrEqual(4);
    expect((seconds.at(-1) - seconds[0]) / 3600).toBeCloseTo(72, 1);
    expect(seconds.length).toBeGreaterThan(17);
    expect(dead.received.map((each) => verified(each, dead.secret).id)).toEqual(
      seconds.map(() => delivery.eventId),
    );
    expect((await tenant.get(dead.path)).body.disabledReason).toBe('failing');
    await rig.advance('1 minute');
    await rig.settled();
    expect((await flaky.log()).at(-1).status).toBe('failed');
    expect((await tenant.get(flaky.path)).body.enabled).toBe(true);

    const enabled = await tenant.patch(dead.path, { enabled: true });
    expect(enabled.body).toMatchObject({ disabledReason: null, failingSince: null });
    await tenant.post(`${dead.path}/deliveries/${delivery.id}/retry`);
    expect((await dead.attempted(seconds.length + 1)).status).toBe('pending');
  });

  it('a credential is warned of at 30, 7 and 1 days, and again once it is renewed', async () => {
    const [soon, later] = await Promise.all(
      [60, 65].map(async (days) => {
        const { privateKeyPem, chainPem } = await createTestIdentity({ keyType: 'ec', days });
        return { kind: 'pem', privateKey: privateKeyPem, certificates: chainPem };
      }),
    );
    const tenant = await rig.tenant({ credential: soon });
    const hook = await rig.subscribe(tenant);
    const path = `/v1/credentials/${tenant.credential.id}`;
    async function warningsAt(daysLeft: number) {
      await rig.advanceTo(Date.parse(tenant.credential.notAfter) - daysLeft * 86_400_000);
      await rig.settled();
      return hook.received.length;
    }

    const counts = [];
    for (const days of [30.01, 30, 7.01, 7, 1.01, 1]) counts.push(await warningsAt(days));
    expect(counts).toEqual([0, 1, 1, 2, 2, 3]);
    await tenant.call('PUT', path, soon);
    expect(await warningsAt(0.9)).toBe(3);
    const renewed = (await tenant.call('PUT', path, later)).body;
    expect(await warningsAt(0.8)).toBe(4);
    const events = hook.received.map((each) => verified(each, hook.secret));
    expect(events[3]).toMatchObject({ type: 'credential.expiring', data: renewed });
    expect(new Set(events.map(({ id }) => id)).size).toBe(4);
  });

  it('events are purged after an hour, and ended deliveries after 30 days', async () => {
    const tenant = await rig.tenant();
    const hook = await rig.subscribe(tenant);
    await tenant.signHash();
    await rig.settled();
    await rig.advance('1 hour');
    await expect.poll(() => rig.stack.sql('SELECT FROM events'), { timeout: 10_000 }).toEqual([]);
    expect(await hook.log()).toHaveLength(1);
    await rig.advance('30 days');
    await expect.poll(() => hook.log(), { timeout: 10_000 }).toEqual([]);
  });
});
