import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { ApiClient, createTenant, operatorOf, type Tenant } from '../support/api-client.js';
import { type CscStandIn, startCscStandIn } from '../support/csc-stand-in.js';
import { lockWaiters, whileLocked } from '../support/held-lock.js';
import { MailServer, type ReceivedMail } from '../support/mail-server.js';
import { createTestIdentity } from '../support/openssl-pki.js';
import { condaValidatorsMissing, pdfsig, pyhankoValidate } from '../support/pdf-validators.js';
import { samplePng } from '../support/sample-images.js';
import { samplePdf, scannedPdf } from '../support/sample-pdfs.js';
import {
  completeAs,
  createRequest,
  fieldAt,
  holderOf,
  inline,
  linkOf,
  requestOnce,
  REQUESTS,
  signer,
} from '../support/signing-request-rig.js';
import { type Stack, startStack } from '../support/stack.js';
import { storedText } from '../support/stored-text.js';
import { ALLOW_RECEIVER, startReceiver } from '../support/webhook-receiver.js';

const PATIENCE = { timeout: 20_000 };
const SESSION = '/signing/v1/session';
const IMAGE = samplePng().toString('base64');

let stack: Stack;
let smtp: MailServer;
let provider: CscStandIn;
let tenant: Tenant;
beforeAll(async () => {
  [smtp, provider] = await Promise.all([MailServer.start(), startCscStandIn()]);
  const signers = [{ name: 'remote', kind: 'csc', url: provider.url, capacity: 4 }];
  stack = await startStack({
    env: {
      ...smtp.env,
      ...ALLOW_RECEIVER,
      QGW_SIGNERS: JSON.stringify(signers),
      QGW_TRUST_PROXY: '127.0.0.1/32',
    },
  });
  tenant = await createTenant(stack);
});
afterEach(() => signing('resume'));
afterAll(async () => {
  await stack?.stop();
  await Promise.all([smtp?.close(), provider?.close()]);
});

const signing = (action: 'pause' | 'resume') =>
  operatorOf(stack).post(`/admin/v1/signers/software/${action}`);
const holder = async (request: any, index = 0, sender: ApiClient = tenant) =>
  holderOf(await linkOf(sender, request, index), tenant);
const holderIn = ({ links }: ReceivedMail) => holderOf(links[0]!, tenant);
const mailed = (number: number, email: string, rest: object = {}) =>
  signer(number, { email, delivery: 'email', ...rest });
const statuses = (...all: string[]) => ({ recipients: all.map((status) => ({ status })) });
const sha256 = (bytes: Buffer) => createHash('sha256').update(bytes).digest('hex');
const validity = async (file: Buffer) => (await pdfsig(file)).map(({ valid }) => valid);

function textOf(file: Buffer) {
  return execFileSync('pdftotext', ['-raw', '-', '-'], { input: file }).toString();
}

async function download(url: string, client: ApiClient = tenant) {
  const { status, body, bytes } = await client.get(url);
  expect(status, body?.message).toBe(200);
  return bytes;
}

async function eventsOf({ id }: any, sender: ApiClient = tenant): Promise<string[]> {
  const { data } = (await sender.get(`${REQUESTS}/${id}/events`)).body;
  return data.map(({ type }: any) => type.replace('signing_request.', '')).reverse();
}

async function signaturesOf({ id }: any, sender: ApiClient = tenant): Promise<any[]> {
  return (await sender.get(`/v1/signatures?apiKeyId=${id}`)).body.data;
}

/** Makes a request as it would be so many hours later. */
async function age({ id }: any, hours: number) {
  await stack.sql(
    `WITH request AS (
       UPDATE signing_requests SET expires_at = expires_at - $2::interval WHERE id = $1
     ), people AS (
       UPDATE recipients SET sent_at = sent_at - $2::interval, acted_at = acted_at - $2::interval,
         reminded_at = reminded_at - $2::interval, code_sent_at = code_sent_at - $2::interval
       WHERE request_id = $1
     )
     SELECT restart_work('signing-request', id, organization_id) FROM signing_requests WHERE id = $1`,
    [id, `${hours} hours`],
  );
}

describe('a request with three turns', () => {
  let request: any;
  let files: Buffer[];
  let evidence: Buffer;
  let root: string;
  let callback: any;
  const links: string[] = [];

  beforeAll(async () => {
    const sender = await createTenant(stack, { credential: null });
    const identity = await createTestIdentity({ keyType: 'ec' });
    root = identity.rootPem;
    const key = { privateKey: identity.privateKeyPem, certificates: identity.chainPem };
    await sender.create('/v1/credentials', { kind: 'pem', ...key });
    // A default template is for the workspace's own signatures.
    const template = await sender.create('/v1/templates', { name: 'a', certify: 'no-changes' });
    const branding = { name: 'Harbour Homes', replyTo: 'office@example.com' };
    await sender.patch('/v1/settings', { branding, defaultTemplateId: template.id });
    const receiver = await startReceiver();
    const fields = [
      fieldAt(0, 'signature', { label: 'Hand' }),
      fieldAt(3, 'text', { label: 'Town', height: 20 }),
      fieldAt(4, 'checkbox', { label: 'Pets', width: 14, height: 14 }),
      fieldAt(0, 'initials', { label: 'Hand', document: 1 }),
    ];
    const sent = await createRequest(sender, {
      documents: [inline(samplePdf()), inline(samplePdf({ pages: 2 }), 'annex')],
      callback: { url: receiver.url },
      recipients: [
        mailed(0, 'first@example.com', { fields, language: 'de' }),
        mailed(1, 'beside@example.com'),
        mailed(2, 'approver@example.com', { role: 'approver', order: 2, fields: [] }),
        mailed(3, 'last@example.com', { name: 'Δήμητρα', order: 3, fields: [fieldAt(2)] }),
        mailed(4, 'copy@example.com', { role: 'cc', fields: [] }),
      ],
    });
    const invited = async (address: string) => {
      const mail = await smtp.next(address);
      links.push(mail.links[0]!);
      return holderIn(mail);
    };
    const [first, beside] = [
      await invited('first@example.com'),
      await invited('beside@example.com'),
    ];
    const early = await completeAs(await holder(sent, 3, sender));
    expect(early).toMatchObject({ status: 409, body: { details: { reason: 'not-your-turn' } } });
    const values = { Hand: { image: IMAGE }, Town: 'Київ', Pets: true };
    const answers = await Promise.all([
      completeAs(first, values, { 'X-Forwarded-For': '203.0.113.7' }),
      completeAs(beside),
    ]);
    expect(answers).toMatchObject(Array(2).fill({ status: 200, body: { status: 'SIGNING' } }));
    const approver = await invited('approver@example.com');
    expect(await validity(await download('/signing/v1/documents/0', approver))).toHaveLength(2);
    expect(smtp.to('last@example.com')).toEqual([]);
    expect((await completeAs(approver)).body.status).toBe('APPROVED');
    await completeAs(await invited('last@example.com'));

    request = await requestOnce(sender, sent, { status: 'COMPLETED' });
    files = await Promise.all(request.documents.map(({ url }: any) => download(url, sender)));
    evidence = await download(request.evidence.url, sender);
    callback = JSON.parse((await vi.waitUntil(() => receiver.received[0], PATIENCE)).body);
    receiver.close();
    await sender.patch('/v1/settings', { trustedRoots: [root] });
    request.sender = sender;
  }, 60_000);

  it('has one valid signature of each signer in each file, here and in Poppler', async () => {
    expect(request).toMatchObject(statuses('SIGNED', 'SIGNED', 'APPROVED', 'SIGNED', 'SENT'));
    for (const file of files) {
      expect(await validity(file)).toEqual([true, true, true]);
      const { body } = await request.sender.post('/v1/verifications', { document: inline(file) });
      expect(body.verdict).toBe('VALID');
    }
    expect(textOf(files[0]!)).toContain('Київ');
    expect((await request.sender.get('/v1/usage')).body.signatures).toBe(2 * 3 + 1);
  });

  it.skipIf(condaValidatorsMissing)('has no change that pyHanko disallows', async () => {
    const results = await pyhankoValidate([...files, evidence], { roots: [root] });
    const verdicts = results.map(({ signatures }) => signatures.map((it) => it.bottomLine));
    expect(verdicts).toEqual([[true, true, true], [true, true, true], [true]]);
  });

  it("has signed evidence with each person, address and consent, and the files' hashes", async () => {
    expect(await validity(evidence)).toEqual([true]);
    const text = textOf(evidence).replace(/\s/g, '');
    const facts = ['first@example.com', '203.0.113.7', 'Δήμητρα', ...files.map(sha256)];
    for (const fact of [...facts, 'einfachenelektronischenSignatur', 'Iapprove']) {
      expect(text).toContain(fact);
    }
  });

  it('mails everyone the finished files, in their language and the branding', async () => {
    for (const name of ['first', 'beside', 'approver', 'last', 'copy']) {
      const mail = await smtp.next(`${name}@example.com`);
      expect(mail.subject).toBe(name === 'first' ? 'Abgeschlossen: Lease' : 'Completed: Lease');
      expect(mail.attachments.map(({ filename }) => filename)).toEqual(['lease.pdf', 'annex.pdf']);
      expect(mail.attachments.map(({ content }) => sha256(content))).toEqual(files.map(sha256));
      expect(mail.replyTo?.text).toBe('office@example.com');
      expect(mail.from?.value[0]!.name).toContain('Harbour Homes');
    }
    expect(smtp.to('copy@example.com')).toHaveLength(1);
    expect(callback).toMatchObject({ type: 'signing_request.completed', data: { id: request.id } });
  });

  it('keeps tokens, people and values out of the logs and the database', async () => {
    const logs = stack.apis[0]!.logs() + stack.workers[0]!.logs();
    const stored = await storedText(stack);
    const tokens = links.map((link) => new URL(link).hash.slice(1));
    for (const secret of [...tokens, 'first@example.com', 'Київ', '203.0.113.7']) {
      expect(logs).not.toContain(secret);
      expect(stored).not.toContain(secret);
      expect(stored).not.toContain(Buffer.from(secret).toString('hex'));
    }
  });
});

describe('a link', () => {
  it('changes nothing but VIEWED, and shows one recipient their own part', async () => {
    const sent = await createRequest(tenant, { recipients: [signer(0), signer(1)] });
    const own = await holder(sent);
    const sessions = await Promise.all([own.get(SESSION), own.get(SESSION), own.get(SESSION)]);
    const { body, headers } = sessions[0];
    expect(body).toMatchObject({ status: 'VIEWED', codeRequired: false });
    expect(body.fields.map(({ id }: any) => id)).toEqual([sent.recipients[0].fields[0].id]);
    expect(JSON.stringify(body)).not.toMatch(/signer ?1/i);
    expect(headers.get('Cache-Control')).toBe('no-store');
    expect(sha256(await download(body.documents[0].url, own))).toBe(sent.documents[0].sha256);
    expect((await eventsOf(sent)).filter((type) => type === 'viewed')).toHaveLength(1);
    await requestOnce(tenant, sent, { status: 'SENT', ...statuses('VIEWED', 'SENT') });

    expect((await own.get('/signing/v1/documents/1')).status).toBe(404);
    expect((await own.get(`${REQUESTS}/${sent.id}`)).status).toBe(401);
    expect((await tenant.get(SESSION)).status).toBe(401);
  });

  it('says that a correction or an erasure has ended it', async () => {
    const sent = await createRequest(tenant);
    const old = await holder(sent);
    await tenant.patch(`${REQUESTS}/${sent.id}/recipients/${sent.recipients[0].id}`, { name: 'B' });
    const ended = (reason: string) => ({ status: 410, body: { details: { reason } } });
    expect(await old.post('/signing/v1/decline', {})).toMatchObject(ended('corrected'));
    const next = await holder(sent);
    await tenant.delete(`${REQUESTS}/${sent.id}`);
    expect(await next.get(SESSION)).toMatchObject(ended('erased'));
  });

  it("has a rate limit of its own, which spares other links and the organization's keys", async () => {
    const sender = await createTenant(stack, { tier: 'free' });
    const sent = await createRequest(sender, { recipients: [signer(0), signer(1)] });
    const [busy, other] = [await holder(sent, 0, sender), await holder(sent, 1, sender)];
    for (let call = 0; call < 60; call++) await busy.post('/signing/v1/complete', {});
    const refused = await busy.post('/signing/v1/complete', {});
    expect(refused.body.details.violatedPolicies).toEqual(['recipient-write-link']);
    expect((await completeAs(other)).status).toBe(200);
    const { headers } = await sender.patch('/v1/settings', {});
    expect(Number(headers.get('RateLimit-Remaining'))).toBeGreaterThan(100);
  });

  it('shows nothing before the mailed code, which five wrong ones end', async () => {
    const email = 'coded@example.com';
    const sent = await createRequest(tenant, {
      recipients: [signer(0, { email, verification: 'email-code' })],
    });
    const link = await holder(sent);
    const closed = { codeRequired: true, fields: [], documents: [] };
    expect((await link.get(SESSION)).body).toMatchObject(closed);
    expect((await link.get('/signing/v1/documents/0')).status).toBe(403);
    expect((await completeAs(link)).status).toBe(403);
    expect((await link.post('/signing/v1/decline', {})).status).toBe(403);

    const newCode = async () => {
      expect((await link.post('/signing/v1/code')).status).toBe(200);
      return /^\d{6}$/m.exec((await smtp.next(email)).text)![0];
    };
    const confirm = async (code: string) =>
      (await link.post('/signing/v1/code/confirm', { code })).body;
    const first = await newCode();
    const wrong = first === '000000' ? '000001' : '000000';
    const refusals = await Promise.all(Array.from({ length: 8 }, () => confirm(wrong)));
    expect(refusals.filter(({ details }) => details.reason === 'code-wrong')).toHaveLength(4);
    expect((await confirm(first)).details.reason).toBe('code-ended');
    const stale = await newCode();
    await age(sent, 1);
    expect((await confirm(stale)).details.reason).toBe('code-ended');

    const code = await newCode();
    const confirmed = new ApiClient(tenant.url, (await confirm(code)).token);
    expect((await confirm(code)).details.reason).toBe('code-ended');
    expect((await completeAs(confirmed)).status).toBe(200);
    expect((await link.get(SESSION)).body).toMatchObject(closed);
  });
});

it('stops sending codes to a link that never confirms one, until a correction', async () => {
  const email = 'guessed@example.com';
  const sent = await createRequest(tenant, {
    recipients: [signer(0, { email, verification: 'email-code' })],
  });
  const { id } = sent.recipients[0];
  const link = await holder(sent);
  for (let code = 0; code < 30; code++) {
    expect((await link.post('/signing/v1/code')).status).toBe(200);
    // As if an hour had passed.
    await stack.sql('UPDATE mails SET on_demand = false WHERE about = $1', [id]);
  }
  expect((await link.post('/signing/v1/code')).body.details.reason).toBe('too-many-codes');
  await tenant.patch(`${REQUESTS}/${sent.id}/recipients/${id}`, { email });
  expect((await (await holder(sent)).post('/signing/v1/code')).status).toBe(200);
});

describe('completing', () => {
  it('refuses each value that could not be written, and names its field', async () => {
    const fields = [
      fieldAt(0),
      fieldAt(1, 'text', { width: 40, height: 14, value: 'Set' }),
      fieldAt(2, 'date', { required: false }),
      fieldAt(3, 'checkbox', { required: true }),
      fieldAt(4, 'choice', { options: ['A', 'B'], required: false }),
    ];
    const sent = await createRequest(tenant, { recipients: [signer(0, { fields })] });
    const [mark, text, date, box, choice] = sent.recipients[0].fields.map(({ id }: any) => id);
    const own = await holder(sent);
    const good = { [mark]: { image: `data:image/png;base64,${IMAGE}` }, [box]: true };
    const complete = (values: object, rest: object = {}) =>
      own.post('/signing/v1/complete', { consent: true, values: { ...good, ...values }, ...rest });

    const bad: [string, unknown][] = [
      [mark, null],
      [mark, 'Ana'],
      [mark, { text: ' ' }],
      [mark, { text: 7 }],
      [mark, { text: 'Ana', image: IMAGE }],
      [mark, { image: '!' }],
      [mark, { image: samplePdf().toString('base64') }],
      [mark, { image: IMAGE.slice(0, 60) }],
      [text, ''],
      [text, 'Far too long for its box. '.repeat(20)],
      [text, '\u{10FFFD}'],
      [text, 'a\0'],
      [text, { image: IMAGE }],
      [date, '2031-02-30'],
      [box, false],
      [box, 'yes'],
      [choice, 'C'],
      ['fld_unknown', 'a'],
    ];
    for (const [id, value] of bad) {
      const { body } = await complete({ [id]: value });
      expect(body.details?.fields, JSON.stringify(value)).toMatchObject([
        { field: `values.${id}` },
      ]);
    }
    expect((await complete({}, { consent: false })).status).toBe(400);
    expect((await complete({}, { consentText: 'No' })).body.details.reason).toBe('consent-changed');
    await requestOnce(tenant, sent, statuses('SENT'));

    const { consent: consentText } = (await own.get(`${SESSION}?language=fr`)).body;
    const repeats = await Promise.all([1, 2, 3].map(() => complete({}, { consentText })));
    expect(repeats.map(({ status }) => status)).toEqual([200, 200, 200]);
    expect((await complete({ [text]: 'New' })).status).toBe(200);
    const done = await requestOnce(tenant, sent, { status: 'COMPLETED' });
    expect(done.recipients[0].fields[1].value).toBe('Set');
    expect(await validity(await download(done.documents[0].url))).toEqual([true]);
    expect(textOf(await download(done.evidence.url))).toContain('accepte de signer');
  });

  it('links to a finished file that is too large to attach', async () => {
    const email = 'large@example.com';
    const sent = await createRequest(tenant, {
      documents: [inline(scannedPdf(4, 8 * 1024 * 1024))],
      recipients: [signer(0), mailed(1, email, { role: 'cc', fields: [] })],
    });
    await completeAs(await holder(sent));
    const mail = await smtp.next(email);
    expect(mail.attachments).toEqual([]);
    const file = await download('/signing/v1/documents/0', holderIn(mail));
    expect(await validity(file)).toEqual([true]);
  });
});

describe('mail to a recipient', () => {
  const used = async (sender: ApiClient) => (await sender.get('/v1/me')).body.storageBytes;

  it('says why it failed, goes to the corrected address, and is repeated by a reminder', async () => {
    const [wrong, right] = ['typo@example.com', 'right@example.com'];
    smtp.refuse(wrong);
    const sent = await createRequest(tenant, { recipients: [mailed(0, wrong)] });
    const path = `${REQUESTS}/${sent.id}`;
    const failed = { recipients: [{ deliveryError: expect.stringContaining('(550)') }] };
    await requestOnce(tenant, sent, failed);

    const { body } = await tenant.patch(`${path}/recipients/${sent.recipients[0].id}`, {
      email: right,
    });
    expect(body.recipients[0].deliveryError).toBeNull();
    const invitation = await smtp.next(right, { subject: /^Please sign/ });
    expect((await tenant.post(`${path}/remind`)).status).toBe(200);
    const reminder = await smtp.next(right, { subject: /^Reminder/ });
    expect((await holderIn(invitation).get(SESSION)).body.status).toBe('VIEWED');
    expect((await completeAs(holderIn(reminder))).status).toBe(200);
    expect((await smtp.next(right, { subject: /^Completed/ })).attachments).toHaveLength(1);
  });

  it('counts against the storage quota while it waits', async () => {
    const email = 'waiting@example.com';
    const sender = await createTenant(stack);
    const release = smtp.hang(email);
    const sent = await createRequest(sender, { recipients: [mailed(0, email)] });
    const waiting = await used(sender);
    await operatorOf(stack).patch(`/admin/v1/organizations/${sender.organizationId}`, {
      limits: { 'storage-bytes': waiting },
    });
    const remind = async () => (await sender.post(`${REQUESTS}/${sent.id}/remind`)).body.code;
    await expect.poll(remind, { ...PATIENCE, interval: 500 }).toBe(9014);
    release();
    await expect.poll(() => used(sender), PATIENCE).toBeLessThan(waiting - 1000);
  });
});

describe('time', () => {
  it('reminds those whose turn it is, and then expires', async () => {
    const [now, later] = ['now@example.com', 'later@example.com'];
    const sent = await createRequest(tenant, {
      recipients: [mailed(0, now, { language: 'it' }), mailed(1, later, { order: 2 })],
    });
    const own = holderIn(await smtp.next(now, { subject: 'Da firmare' }));
    await age(sent, 73);
    await smtp.next(now, { subject: 'Promemoria' });
    await age(sent, 100);
    expect((await completeAs(own)).body.details.reason).toBe('expired');
    await smtp.next(now, { subject: 'Scaduto' });
    const expired = await requestOnce(tenant, sent, { status: 'EXPIRED' });
    expect(await validity(await download(expired.evidence.url))).toEqual([true]);
    expect((await own.get(SESSION)).body).toMatchObject({ documents: [], fields: [] });
    expect([smtp.to(now).length, smtp.to(later).length]).toEqual([3, 0]);
    const work = () => stack.sql('SELECT FROM leased_work WHERE id = $1', [sent.id]);
    await expect.poll(work, PATIENCE).toEqual([]);
  });
});

describe('what a person has completed', () => {
  it('waits out a failing credential, past expiresAt too, and says so', async () => {
    const remote = await provider.addCredential({ keyType: 'ec', pin: '1234' });
    const sender = await createTenant(stack, { credential: remote.body('remote') });
    const sent = await createRequest(sender, { recipients: [signer(0), signer(1, { order: 2 })] });
    const { id } = sender.credential;
    await stack.sql(`UPDATE credentials SET not_after = now() WHERE id = $1`, [id]);
    expect((await completeAs(await holder(sent, 0, sender))).status).toBe(200);
    const stalled = { status: 'SENT', stalled: { reason: expect.stringContaining('expired') } };
    await requestOnce(sender, sent, stalled);
    const metrics = new ApiClient(stack.workers[0]!.url, stack.env.QGW_METRICS_TOKEN);
    expect((await metrics.get('/metrics')).bytes.toString()).toMatch(
      /^quillgate_stalled_requests 1$/m,
    );

    await age(sent, 200);
    const rests = `SELECT FROM leased_work WHERE id = $1 AND due_at > now() + interval '20 seconds'`;
    await expect.poll(() => stack.sql(rests, [sent.id]), PATIENCE).toHaveLength(1);
    await sender.call('PUT', `/v1/credentials/${id}`, remote.body('remote'));
    // Sooner than its next attempt would have come.
    await expect.poll(() => eventsOf(sent, sender), { timeout: 15_000 }).toContain('resumed');
    expect((await completeAs(await holder(sent, 1, sender))).status).toBe(200);
    const done = await requestOnce(sender, sent, { status: 'COMPLETED', stalled: null });
    expect(await validity(await download(done.documents[0].url, sender))).toEqual([true, true]);
    expect((await eventsOf(sent, sender)).filter((type) => type === 'stalled')).toHaveLength(1);
  });

  it('is signed again after a signature has failed', async () => {
    const remote = await provider.addCredential({ keyType: 'ec' });
    const sender = await createTenant(stack, { credential: remote.body('remote') });
    const sent = await createRequest(sender);
    provider.behave('signHash', 'drop', 1);
    await completeAs(await holder(sent, 0, sender));
    await requestOnce(sender, sent, { stalled: { reason: expect.stringContaining('lost') } });
    await age(sent, 200);
    const done = await requestOnce(sender, sent, { status: 'COMPLETED', stalled: null });
    expect(await validity(await download(done.documents[0].url, sender))).toEqual([true]);
  });

  it.each(['DECLINED', 'CANCELLED', 'EXPIRED'])(
    'is in the file and the evidence of a request that is %s meanwhile',
    async (status) => {
      const email = `${status.toLowerCase()}@example.com`;
      const sent = await createRequest(tenant, { recipients: [mailed(0, email), signer(1)] });
      const [first, second] = [holderIn(await smtp.next(email)), await holder(sent, 1)];
      await signing('pause');
      await completeAs(first);
      if (status === 'DECLINED') await second.post('/signing/v1/decline', { reason: 'Too dear' });
      else if (status === 'CANCELLED') await tenant.post(`${REQUESTS}/${sent.id}/cancel`);
      else await age(sent, 200);
      expect((await completeAs(second)).body.details.reason).toBe(status.toLowerCase());
      await signing('resume');

      const ended = await requestOnce(tenant, sent, { status, stalled: null });
      const evidence = textOf(await download(ended.evidence.url)).replace(/\s/g, '');
      const file = await download('/signing/v1/documents/0', first);
      expect(await validity(file)).toEqual([true]);
      expect(evidence).toContain(sha256(file));
      const notice = await smtp.next(email, { subject: new RegExp(status, 'i') });
      expect(notice.text).not.toContain('Too dear');
    },
  );

  it('is refused if the request ends between its checks and its commit', async () => {
    const sent = await createRequest(tenant);
    const signing = await holder(sent);
    await signing.get(SESSION);
    const lock = `SELECT FROM signing_requests WHERE id = '${sent.id}' FOR UPDATE`;
    const calls = await whileLocked(stack, lock, async () => {
      const cancelling = tenant.post(`${REQUESTS}/${sent.id}/cancel`);
      await expect.poll(() => lockWaiters(stack)).toBe(1);
      const completing = completeAs(signing);
      await expect.poll(() => lockWaiters(stack)).toBe(2);
      return [cancelling, completing];
    });
    expect((await Promise.all(calls)).map(({ status }) => status)).toEqual([200, 409]);
    expect(await eventsOf(sent)).not.toContain('recipient.completed');
  });

  it('goes with an erasure, even while it is being signed', async () => {
    const sent = await createRequest(tenant);
    await signing('pause');
    await completeAs(await holder(sent));
    await expect.poll(() => signaturesOf(sent), PATIENCE).toHaveLength(1);
    await tenant.delete(`${REQUESTS}/${sent.id}`);
    await signing('resume');
    await expect
      .poll(() => signaturesOf(sent), PATIENCE)
      .toMatchObject([{ erasedAt: expect.any(String) }]);
  });

  it('is signed once, though its worker dies and a client has used its reference', async () => {
    const sent = await createRequest(tenant);
    const reference = `${sent.id}/${sent.recipients[0].id}/0`;
    const document = { ...inline(samplePdf({ text: 'Another' })), reference };
    expect((await tenant.post('/v1/signatures', { document })).status).toBe(200);
    await signing('pause');
    await completeAs(await holder(sent));
    const afterAnotherPass = () => age(sent, 0).then(() => signaturesOf(sent));
    await expect.poll(afterAnotherPass, { ...PATIENCE, interval: 600 }).toHaveLength(1);
    await stack.workers[0]!.kill();
    await age(sent, 0);
    await stack.workers[0]!.start();
    await signing('resume');
    const done = await requestOnce(tenant, sent, { status: 'COMPLETED' });
    const file = await download(done.documents[0].url);
    expect(await validity(file)).toEqual([true]);
    expect(textOf(file)).toContain('Signer 0');
    const made = await signaturesOf(sent);
    expect(made.filter((it) => it.document.reference === reference)).toHaveLength(1);
  });
});
