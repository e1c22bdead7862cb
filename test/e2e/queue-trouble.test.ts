import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, it } from 'vitest';
import { ASYNC, createTenant, newHash } from '../support/api-client.js';
import type { CredentialOptions } from '../support/csc-stand-in.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { A_TICK_MS, useQueueRig } from '../support/queue-rig.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { storedText } from '../support/stored-text.js';

const rig = useQueueRig();
const PATIENT = { timeout: 15_000 };
const statuses = (ended: { status: string }[]) => [...new Set(ended.map(({ status }) => status))];

describe('a remote key', () => {
  it.each([
    { keyType: 'rsa', pin: '4711', oauth: true },
    { keyType: 'ec', rawEcdsa: true },
  ] as const)('signs a PDF that validators accept: %o', async (remote) => {
    const tenant = await rig.tenant('four', { remote });
    expect(tenant.credential).toMatchObject({ kind: 'csc', signer: 'four', requiresOtp: false });
    const pdf = samplePdf();
    await expectSoundSignature(pdf, await tenant.download((await tenant.sign(pdf)).body.id));
  });

  it('is refused with its cause', async () => {
    const tenant = await createTenant(rig.stack, { credential: null });
    const body = (await rig.provider.addCredential({ keyType: 'ec' })).body('four');
    const post = async (changes: object) =>
      (await tenant.post('/v1/credentials', { ...body, ...changes })).body;
    expect((await post({ signer: 'software' })).details.fields[0].field).toBe('signer');
    expect((await post({ clientId: 'a' })).details.fields[0].field).toBe('accessToken');
    expect(await post({ accessToken: 'wrong' })).toMatchObject({ code: 9006 });
    rig.provider.behave('all', 503);
    expect(await post({})).toMatchObject({ code: 9010 });
  });
});

describe('6. never sent twice', () => {
  it.each(['drop', 'garbage', 503] as const)(
    'ends a call that met "%s" as 9011, unbilled',
    async (fault) => {
      const tenant = await rig.tenant('four');
      const [hash, before] = [newHash(), rig.provider.requests.signHash];
      const key = { 'Idempotency-Key': 'once' };
      rig.provider.behave('signHash', fault, 1);

      for (const api of rig.stack.apis) {
        const { status, body, headers } = await tenant.at(api).signHash({}, key, hash);
        expect([status, body.code, headers.get('qgw-should-retry')]).toEqual([502, 9011, 'false']);
      }
      expect(rig.provider.requests.signHash - before).toBe(1);
      expect((await tenant.signHash()).status).toBe(200);
      expect((await tenant.get('/v1/usage')).body.signatures).toBe(1);
    },
  );

  it('sends again only what a 429 proves was not acted on', async () => {
    const tenant = await rig.tenant('four');
    const hash = newHash();
    rig.provider.behave('signHash', 429, 1);
    expect((await tenant.signHash({}, {}, hash)).status).toBe(200);
    expect(rig.provider.callsPerHash.get(hash)).toBe(1);
  });

  it('does not send again the calls of workers that were killed', async () => {
    const tenant = await rig.tenant('four');
    rig.provider.hold();
    const accepted = await rig.enqueue(tenant, 6);
    await expect.poll(() => rig.provider.open, PATIENT).toBe(4);
    await Promise.all(rig.stack.workers.map((worker) => worker.kill()));
    rig.provider.release();
    await Promise.all(rig.stack.workers.map((worker) => worker.start()));

    const ended = await rig.allEnded(tenant, accepted);
    expect(ended.map(({ error }) => error?.code)).toEqual([
      9011,
      9011,
      9011,
      9011,
      undefined,
      undefined,
    ]);
    expect(accepted.map(({ hash }) => rig.provider.callsPerHash.get(hash))).toEqual(
      Array(6).fill(1),
    );
    const events = await rig.stack.sql('SELECT FROM events WHERE workspace_id = $1', [
      tenant.workspaceId,
    ]);
    expect(events).toHaveLength(6);
  });
});

describe('9. one-time codes never wait', () => {
  async function tenantWithCodes(signer: string) {
    const tenant = await rig.tenant(signer, { remote: { otp: true } });
    const code = async () => {
      const sent = await tenant.post(`/v1/credentials/${tenant.credential.id}/otp`);
      expect(sent).toMatchObject({ status: 200, body: { otp: null } });
      return { certificateOtp: tenant.remote.lastOtp! };
    };
    return Object.assign(tenant, { code });
  }

  function expectBusy({ status, body, headers }: any) {
    expect([status, body.code, body.details.reason]).toEqual([429, 9009, 'signer-busy']);
    expect([headers.get('retry-after'), headers.get('qgw-should-retry')]).toEqual(['2', 'true']);
  }

  it('takes the next slot that is freed, ahead of all turns and whatever the key prefers', async () => {
    const [tenant, neighbour] = [await tenantWithCodes('one'), await rig.tenant('one')];
    const key = await tenant.withNewKey({ priority: 'bulk', asyncDefault: true });
    rig.provider.hold();
    const n = await rig.enqueue(neighbour, 4);
    await expect.poll(() => rig.provider.open, PATIENT).toBe(1);

    const hash = newHash();
    const answer = key.signHash(await tenant.code(), ASYNC, hash);
    await expect
      .poll(() => rig.stack.sql('SELECT FROM slot_requests'), { interval: 10 })
      .toHaveLength(1);
    rig.provider.release();
    expect(await answer).toMatchObject({ status: 200, body: { priority: 'interactive' } });
    await rig.allEnded(neighbour, n);
    expect(rig.callOrder({ n, c: [{ hash }] })).toBe('ncnnn');
  });

  it('is refused if no slot comes, the signer is paused, or its own signatures wait', async () => {
    const tenant = await tenantWithCodes('one');
    const plain = await rig.provider.addCredential({ keyType: 'ec' });
    const credentialId = (await tenant.create('/v1/credentials', plain.body('one'))).id;
    const [code, hash, key] = [await tenant.code(), newHash(), { 'Idempotency-Key': 'code' }];

    await rig.pause('one');
    expectBusy(await tenant.signHash(code, key, hash));
    await rig.resume('one');
    rig.provider.hold();
    const own = await rig.enqueue(tenant, 1, { credentialId });
    await expect.poll(() => rig.provider.open, PATIENT).toBe(1);
    expectBusy(await tenant.signHash(code, key, hash));

    rig.provider.delayMs = 300;
    own.push(...(await rig.enqueue(tenant, 2, { credentialId })));
    rig.provider.release();
    expectBusy(await tenant.signHash(code, key, hash));

    await rig.allEnded(tenant, own);
    expect((await tenant.get('/v1/signatures')).body.data).toHaveLength(3);
    expect((await tenant.signHash(code, key, hash)).status).toBe(200);
  });

  it('keeps the code out of Postgres and the logs, and unreadable in Redis', async () => {
    const tenant = await tenantWithCodes('four');
    const certificateOtp = 'a-code-that-stands-out';
    const redis = new Redis(rig.stack.redis.url);
    const monitor = await redis.monitor();
    const seen: string[] = [];
    monitor.on('monitor', (_, command: string[]) => seen.push(command.join(' ')));
    const { body } = await tenant.signHash({ certificateOtp }, { 'Idempotency-Key': 'k' });
    for (const client of [monitor, redis]) client.disconnect();

    const stored = await storedText(rig.stack);
    const logs = [...rig.stack.apis, ...rig.stack.workers].map((each) => each.logs());
    expect(seen.join()).toContain(`code:${body.details.signatureId}`);
    const everything = [...seen, ...logs, stored].join();
    expect(everything).not.toContain(certificateOtp);
    expect(everything).not.toContain(Buffer.from(certificateOtp).toString('hex'));
  });

  it('leaves the key unused after a rejected code, and locks after five in a row', async () => {
    const tenant = await createTenant(rig.stack, {
      credential: { kind: 'sandbox', keyType: 'ec', otp: true },
    });
    const path = `/v1/credentials/${tenant.credential.id}/otp`;
    const code = async () => ({ certificateOtp: (await tenant.post(path)).body.otp });
    const reason = async (options: object, key = newHash(), hash = newHash()) =>
      (await tenant.signHash(options, { 'Idempotency-Key': key }, hash)).body.details?.reason;
    const wrong = { certificateOtp: 'wrong' };

    expect(await reason({})).toBe('otp-required');
    const [hash, good] = [newHash(), await code()];
    for (let i = 0; i < 4; i++) expect(await reason(wrong, 'same', hash)).toBe('otp-invalid');
    expect(await reason(good, 'same', hash)).toBeUndefined();
    const replay = await tenant.signHash(wrong, { 'Idempotency-Key': 'same' }, hash);
    expect([replay.status, replay.headers.get('idempotent-replayed')]).toEqual([200, 'true']);

    const unused = await code();
    expect(await reason(good)).toBe('otp-invalid');
    for (let i = 0; i < 4; i++) expect(await reason(wrong)).toBe('otp-invalid');
    const { details } = (await tenant.signHash(unused)).body;
    expect(details.reason).toBe('otp-locked');
    expect(Math.round((Date.parse(details.lockedUntil) - Date.now()) / 60_000)).toBe(15);

    await rig.stack.sql('UPDATE credentials SET locked_until = now() WHERE id = $1', [
      tenant.credential.id,
    ]);
    expect(await reason(unused)).toBeUndefined();
  });

  it('lets no more than five wrong codes reach the provider, however they race', async () => {
    const tenant = await tenantWithCodes('four');
    const guess = () => tenant.signHash({ certificateOtp: 'wrong' });
    for (let i = 0; i < 4; i++) await guess();
    rig.provider.behave('authorize', 'hang');
    const guesses = Promise.all([1, 2, 3, 4].map(guess));
    await sleep(A_TICK_MS);
    rig.provider.release();
    await guesses;
    expect(tenant.remote.authorizeCalls).toBe(5);
  });

  it('gives the existing signature to a repeated reference without a code', async () => {
    const tenant = await tenantWithCodes('four');
    const document = { hash: newHash(), reference: 'r' };
    const first = await tenant.post('/v1/signatures', { document, ...(await tenant.code()) });
    expect((await tenant.post('/v1/signatures', { document })).body).toEqual(first.body);
    const other = await tenant.post('/v1/signatures', {
      document: { ...document, reference: 's' },
    });
    expect(other.body.details.reason).toBe('otp-required');
  });

  it('takes no code for a credential that demands none', async () => {
    const { body } = await (await rig.tenant('one')).signHash({ certificateOtp: '1' });
    expect(body.details.fields[0].field).toBe('certificateOtp');
  });
});

describe('10. an outage destroys no backlog', () => {
  it('starts nothing while the provider is down, and finishes everything after', async () => {
    const tenant = await rig.tenant('four');
    await rig.pause('four');
    const accepted = await rig.enqueue(tenant, 20);
    rig.provider.behave('all', 503);
    await rig.resume('four');
    await expect
      .poll(() => rig.status('four'), PATIENT)
      .toMatchObject({ health: 'down', slotsInUse: 0 });

    const [tries, probes] = [rig.provider.requests.authorize, rig.provider.probes];
    await expect.poll(() => rig.provider.probes, PATIENT).toBeGreaterThan(probes + 1);
    expect(rig.provider.requests.authorize).toBe(tries);
    const { status, body, headers } = await tenant.signHash();
    expect([status, body.code, headers.get('qgw-should-retry')]).toEqual([503, 9010, 'true']);

    rig.provider.behave('all', 'ok');
    expect(statuses(await rig.allEnded(tenant, accepted))).toEqual(['DONE']);
    expect((await rig.status('four')).health).toBe('healthy');
  });

  it('loses few signatures to a provider whose signing calls alone fail', async () => {
    const tenant = await rig.tenant('one');
    await rig.pause('one');
    const accepted = await rig.enqueue(tenant, 20);
    rig.provider.behave('signHash', 500);
    const before = rig.provider.requests.signHash;
    await rig.resume('one');
    // Three stop the signer, and the fourth is the trial after a good probe.
    await expect.poll(() => rig.provider.requests.signHash - before, PATIENT).toBe(4);
    await sleep(A_TICK_MS);
    rig.provider.behave('all', 'ok');
    expect((await rig.allEnded(tenant, accepted)).filter(({ error }) => error)).toHaveLength(4);
  });

  it('goes down for failing calls although a 429 came first', async () => {
    const tenant = await rig.tenant('one');
    await rig.pause('one');
    const accepted = await rig.enqueue(tenant, 6);
    rig.provider.behave('signHash', 429, 1);
    rig.provider.behave('signHash', 503, 3);
    await rig.resume('one');
    const health = async () => (await rig.status('one')).health;
    await expect.poll(health, PATIENT).not.toBe('healthy');
    expect((await rig.allEnded(tenant, accepted)).filter(({ error }) => error)).toHaveLength(3);
  });

  it.each([401, 429] as const)('holds back only the credential that gets a %i', async (trouble) => {
    const [tenant, neighbour] = [await rig.tenant('one'), await rig.tenant('one')];
    const other = await rig.provider.addCredential({ keyType: 'ec' });
    const credentialId = (await tenant.create('/v1/credentials', other.body('one'))).id;
    tenant.remote.trouble = trouble;
    const held = await rig.enqueue(tenant, 5);

    expect((await tenant.signHash({ credentialId })).status).toBe(200);
    expect((await neighbour.signHash()).status).toBe(200);
    expect(await rig.status('one')).toMatchObject({ health: 'healthy' });
    expect((await tenant.get('/v1/signatures?status=WAIT_SIGN')).body.data).toHaveLength(5);

    tenant.remote.trouble = undefined;
    expect(statuses(await rig.allEnded(tenant, held))).toEqual(['DONE']);
  });

  it('does not stay down for a provider that fails one credential alone', async () => {
    const [tenant, neighbour] = [await rig.tenant('four'), await rig.tenant('four')];
    tenant.remote.trouble = 500 as never;
    const failing = await rig.enqueue(tenant, 1);
    const setbacks = () =>
      rig.stack.sql('SELECT setbacks FROM credentials WHERE id = $1', [tenant.credential.id]);
    await expect.poll(setbacks, PATIENT).toEqual([{ setbacks: 2 }]);

    expect((await neighbour.signHash()).status).toBe(200);
    tenant.remote.trouble = undefined;
    expect(statuses(await rig.allEnded(tenant, failing))).toEqual(['DONE']);
  });

  it('says how long a held credential waits, and takes no code for it', async () => {
    const tenant = await rig.tenant('four', { remote: { otp: true } });
    const plain = await rig.provider.addCredential({ keyType: 'ec' });
    const credentialId = (await tenant.create('/v1/credentials', plain.body('four'))).id;
    await tenant.signHash({ credentialId });
    await sleep(A_TICK_MS);
    await rig.stack.sql(
      `UPDATE credentials SET setbacks = 1, held_until = now() + interval '600 seconds'
       WHERE workspace_id = $1`,
      [tenant.workspaceId],
    );

    const { status, headers } = await tenant.signHash({ certificateOtp: '1' });
    expect([status, Math.round(Number(headers.get('retry-after')) / 60)]).toEqual([429, 10]);
    const { body } = await tenant.signHash({ credentialId });
    expect(body.estimatedWaitSeconds).toBeGreaterThan(500);
    await tenant.post(`/v1/signatures/${body.id}/cancel`);
  });

  it("takes a code while another of the organization's credentials is held", async () => {
    const tenant = await rig.tenant('four', { remote: { otp: true } });
    const plain = await rig.provider.addCredential({ keyType: 'ec' });
    const credentialId = (await tenant.create('/v1/credentials', plain.body('four'))).id;
    await rig.stack.sql(`UPDATE credentials SET held_until = now() + '1 hour' WHERE id = $1`, [
      credentialId,
    ]);
    const { body } = await tenant.signHash({ credentialId }, ASYNC);

    await tenant.post(`/v1/credentials/${tenant.credential.id}/otp`);
    expect((await tenant.signHash({ certificateOtp: tenant.remote.lastOtp })).status).toBe(200);
    expect((await tenant.post(`/v1/signatures/${body.id}/cancel`)).status).toBe(200);
  });

  it("lets a held credential's old signatures age only its own requests, also just after its renewal", async () => {
    const tenant = await rig.tenant('four');
    const remote = await rig.provider.addCredential({ keyType: 'ec', pin: '4711' });
    const credentialId = (await tenant.create('/v1/credentials', remote.body('four'))).id;
    await rig.pause('four');
    const held = await rig.enqueue(tenant, 2, { credentialId });
    await rig.stack.sql(`UPDATE credentials SET held_until = now() + '1 hour' WHERE id = $1`, [
      credentialId,
    ]);
    await rig.age(held, 700);
    const answers = async () => [
      (await tenant.signHash({ credentialId }, ASYNC)).status,
      (await tenant.signHash({}, ASYNC)).status,
    ];
    expect(await answers()).toEqual([429, 202]);

    await tenant.call('PUT', `/v1/credentials/${credentialId}`, remote.body('four'));
    expect(await answers()).toEqual([429, 202]);
    await rig.resume('four');
    expect(statuses(await rig.allEnded(tenant, held))).toEqual(['DONE']);
  });

  it('keeps no slot for signatures that wait for the verdict on a PIN', async () => {
    const [tenant, neighbour] = [
      await rig.tenant('four', { remote: { pin: '1' } }),
      await rig.tenant('four'),
    ];
    rig.provider.behave('authorize', 'hang', 1);
    const accepted = await rig.enqueue(tenant, 5);
    await expect.poll(() => tenant.remote.authorizeCalls, PATIENT).toBe(1);
    await expect.poll(() => rig.status('four')).toMatchObject({ slotsInUse: 1 });

    expect((await neighbour.signHash()).status).toBe(200);
    rig.provider.release();
    expect(statuses(await rig.allEnded(tenant, accepted))).toEqual(['DONE']);
  });

  it('tries a wrong PIN once, and goes on when the credential is renewed', async () => {
    const tenant = await createTenant(rig.stack, { credential: null });
    const remote = await rig.provider.addCredential({ keyType: 'ec', pin: '4711' });
    const { id } = await tenant.create('/v1/credentials', { ...remote.body('four'), pin: '0000' });
    await rig.pause('four');
    const accepted = await rig.enqueue(tenant, 8);
    await rig.resume('four');
    await expect.poll(() => remote.wrongPins, PATIENT).toBe(1);
    await sleep(A_TICK_MS);
    expect((await tenant.signHash()).body).toMatchObject({
      code: 9006,
      details: { reason: 'wrong-pin' },
    });

    const renew = (body: object) => tenant.call('PUT', `/v1/credentials/${id}`, body);
    const withoutPin = { ...remote.body('four'), pin: undefined };
    expect((await renew(withoutPin)).body.details.reason).toBe('pin-required');
    expect((await renew(remote.body('four'))).status).toBe(200);
    const errors = (await rig.allEnded(tenant, accepted)).flatMap(
      ({ error }) => error?.details.reason ?? [],
    );
    expect([errors, remote.wrongPins]).toEqual([['wrong-pin'], 1]);
  });

  it('keeps a PIN that a renewal leaves out, for the same key alone', async () => {
    const tenant = await rig.tenant('four', { remote: { pin: '4711' } });
    const other = await rig.provider.addCredential({ keyType: 'ec', pin: '0815' });
    const renew = (body: object) =>
      tenant.call('PUT', `/v1/credentials/${tenant.credential.id}`, { ...body, pin: undefined });
    expect((await renew(other.body('four'))).body.details.reason).toBe('pin-required');
    expect((await renew(tenant.remote.body('four'))).status).toBe(200);
    expect((await tenant.signHash()).status).toBe(200);
  });

  it('counts it as a rejected code where the provider does not say what was wrong', async () => {
    const tenant = await rig.tenant('four', {
      remote: { pin: '4711', otp: true, vagueErrors: true },
    });
    expect((await tenant.signHash({ certificateOtp: 'wrong' })).body.details.reason).toBe(
      'otp-invalid',
    );
    await tenant.post(`/v1/credentials/${tenant.credential.id}/otp`);
    expect((await tenant.signHash({ certificateOtp: tenant.remote.lastOtp })).status).toBe(200);
  });
});

describe('a PIN that the provider does not take', () => {
  /** The provider expects another PIN than the credential holds, from `change()` on. */
  async function tenantWithPin(options: CredentialOptions = {}) {
    const tenant = await rig.tenant('four', { remote: { pin: '4711', ...options } });
    const { remote } = tenant;
    const path = `/v1/credentials/${tenant.credential.id}`;
    const count = async (status: string) =>
      (await tenant.get(`/v1/signatures?status=${status}`)).body.data.length;
    return Object.assign(tenant, {
      change: () => (remote.pin = '0815'),
      renew: (pin = remote.pin) => tenant.call('PUT', path, { ...remote.body('four'), pin }),
      count,
      async batch(size: number) {
        const documents = Array.from({ length: size }, () => ({ hash: newHash() }));
        const { body } = await tenant.post('/v1/signature-batches', { documents, format: 'raw' });
        return body.signatureIds.map((id: string) => ({ id })) as { id: string }[];
      },
      /** Until so many have failed, and no call is open that could still send the PIN. */
      async stopped(failed = 1) {
        await expect.poll(() => count('ERROR'), PATIENT).toBe(failed);
        await expect.poll(() => rig.status('four'), PATIENT).toMatchObject({ slotsInUse: 0 });
        expect((await tenant.signHash()).body.details.reason).toBe('wrong-pin');
      },
    });
  }

  it.each([
    { status: 400, error: 'invalid_request' },
    { status: 401, error: 'authentication_error' },
  ])('is sent once for a batch, and once more for each renewal: %o', async (refusesWith) => {
    const tenant = await tenantWithPin({ refusesWith, oauth: true });
    tenant.change();
    const accepted = await tenant.batch(20);
    await tenant.stopped();
    expect(tenant.remote.authorizeCalls).toBe(1);

    await tenant.renew('4711');
    await tenant.stopped(2);
    expect(tenant.remote.authorizeCalls).toBe(2);
    await tenant.renew();
    await rig.allEnded(tenant, accepted);
    expect([await tenant.count('DONE'), tenant.remote.wrongPins]).toEqual([18, 2]);
  });

  it('is sent once if it is changed at the provider while many signatures wait', async () => {
    const tenant = await tenantWithPin();
    rig.provider.hold();
    const accepted = await rig.enqueue(tenant, 12);
    // Only authorizations take turns: the signing calls still fill every slot.
    await expect.poll(() => rig.provider.open, PATIENT).toBe(4);
    tenant.change();
    rig.provider.release();
    await tenant.stopped();
    expect(tenant.remote.wrongPins).toBe(1);
    await tenant.renew();
    await rig.allEnded(tenant, accepted);
    expect(await tenant.count('DONE')).toBe(11);
  });

  it('does not keep a right one from filling the capacity of a provider that is slow to authorize', async () => {
    const tenant = await tenantWithPin();
    expect((await tenant.signHash()).status).toBe(200);
    rig.provider.behave('authorize', 'hang');
    const accepted = await rig.enqueue(tenant, 4);
    await expect.poll(() => rig.status('four'), PATIENT).toMatchObject({ slotsInUse: 4 });
    await sleep(A_TICK_MS);
    expect(tenant.remote.authorizeCalls).toBe(2);

    rig.provider.release(1);
    await expect.poll(() => tenant.remote.authorizeCalls, PATIENT).toBe(5);
    rig.provider.behave('all', 'ok');
    rig.provider.release();
    expect(statuses(await rig.allEnded(tenant, accepted))).toEqual(['DONE']);
  });

  it.each([
    { refusesWith: { status: 400, error: 'PIN_INCORRECT' }, most: 1 },
    { refusesWith: { status: 403, error: 'access_denied' }, most: 5 },
  ])('is sent $most times beside codes that race: $refusesWith', async ({ refusesWith, most }) => {
    const tenant = await tenantWithPin({ otp: true, refusesWith });
    const sign = () => tenant.signHash({ certificateOtp: tenant.remote.issueOtp() });
    expect((await sign()).status).toBe(200);
    tenant.change();
    for (let round = 0; round < 3; round++) await Promise.all([1, 2, 3, 4].map(sign));
    expect(tenant.remote.wrongPins).toBe(most);
    expect((await sign()).body.details.reason).toBe(most === 1 ? 'wrong-pin' : 'otp-locked');
  });

  it("is sent twice if an answer is lost and then the trial's worker dies", async () => {
    const tenant = await tenantWithPin();
    tenant.change();
    rig.provider.behave('authorize', 'drop', 1);
    rig.provider.behave('authorize', 'hang', 1);
    const accepted = await rig.enqueue(tenant, 5);
    await expect.poll(() => tenant.remote.wrongPins, PATIENT).toBe(2);
    await Promise.all(rig.stack.workers.map((worker) => worker.kill()));
    // As it is once the trial and the dead worker's leases have lapsed.
    await rig.stack.sql('UPDATE credentials SET held_until = now(), open_codes_until = now()');
    await rig.stack.sql('UPDATE slots SET deadline = now() WHERE deadline IS NOT NULL');
    await Promise.all(rig.stack.workers.map((worker) => worker.start()));

    await tenant.stopped();
    expect(tenant.remote.wrongPins).toBe(2);
    await tenant.renew();
    await rig.allEnded(tenant, accepted);
    expect(await tenant.count('DONE')).toBe(4);
  });

  it.each(['new', 'accepted before'])(
    'is not sent again while the provider loses all its answers: %s',
    async (history) => {
      const tenant = await tenantWithPin();
      if (history !== 'new') expect((await tenant.signHash()).status).toBe(200);
      tenant.change();
      rig.provider.behave('all', 'drop');
      await rig.enqueue(tenant, 1);
      await expect.poll(() => rig.status('four'), PATIENT).toMatchObject({ health: 'down' });
      expect(tenant.remote.wrongPins).toBe(1);
      rig.provider.behave('all', 'ok');
      await tenant.stopped();
      expect(tenant.remote.wrongPins).toBe(2);
    },
  );

  it('is not what an outage makes of a new PIN', async () => {
    const tenant = await tenantWithPin();
    rig.provider.behave('all', 'drop');
    const accepted = await rig.enqueue(tenant, 1);
    await expect.poll(() => rig.status('four'), PATIENT).toMatchObject({ health: 'down' });
    rig.provider.behave('all', 'ok');
    expect(statuses(await rig.allEnded(tenant, accepted))).toEqual(['DONE']);
  });
});
