import { randomBytes, randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { Database } from '#database';
import { type Mail, type NewMail, renderLetter } from '#mail';
import { ApiClient, createTenant, operatorOf, type Tenant } from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import { MAIL_FROM, MAIL_PASSWORD, MailServer } from '../support/mail-server.js';
import { MemberClient, tokenOf } from '../support/member-client.js';
import { openOutbox } from '../support/open-outbox.js';
import { type Stack, startStack } from '../support/stack.js';
import { storedText } from '../support/stored-text.js';

const PATIENCE = { timeout: 30_000, interval: 50 };
const API = '/dashboard/api';
const SECRET = 'a-token-in-the-body';
const MAX_MAIL_BYTES = 1_000_000;

let server: MailServer;
let stack: Stack;
let database: Database;
let outbox: Mail;
let tenant: Tenant;
let clients = 0;

beforeAll(async () => {
  server = await MailServer.start({ size: MAX_MAIL_BYTES });
  const env = { ...server.env, QGW_TRUST_PROXY: '127.0.0.1', QGW_LOG_LEVEL: 'debug' };
  stack = await startStack({ env });
  ({ database, outbox } = await openOutbox(stack.env));
  tenant = await newTenant();
}, 120_000);
afterAll(async () => {
  await database?.onApplicationShutdown();
  await stack?.stop();
  await server?.close();
});

const newAddress = () => `${randomUUID()}@people.example`;
const newTenant = (limits?: Record<string, number>) =>
  createTenant(stack, { credential: null, limits });
const errorOf = async (about: string) => (await outbox.errorsAbout([about])).get(about);
const dueNow = () => stack.sql(`UPDATE leased_work SET due_at = now() WHERE state = 'waiting'`);
const browser = () =>
  new MemberClient(stack.apis[0]!.url, { 'X-Forwarded-For': `2001:db8:${++clients}::1` });

/** Returns what the mail is about. */
async function send(address: string, rest: Partial<NewMail> = {}, from = tenant) {
  const { organizationId, workspaceId } = from;
  const letter = renderLetter({ branding: { name: 'Acme' }, heading: 'Hi', paragraphs: [SECRET] });
  const mail = { organizationId, workspaceId, to: { address }, subject: 'Hi', ...letter };
  const about = rest.about ?? randomUUID();
  await database.transaction((tx) => outbox.enqueue(tx, { ...mail, about, ...rest }));
  return about;
}

async function upload(content: Buffer) {
  const { id } = await tenant.create('/v1/documents', { content: content.toString('base64') });
  const [{ blob_id }] = await stack.sql('SELECT blob_id FROM documents WHERE id = $1', [id]);
  return { id, blobId: blob_id as string };
}

describe('the outbox', () => {
  it('sends text and HTML over STARTTLS, and a name cannot pose as an address', async () => {
    const address = newAddress();
    await send(address, {
      to: { name: 'Zoë "Z", <other@people.example>', address },
      fromName: 'Bank <ceo@bank.example>\r\nBcc: spy@people.example',
      subject: 'Vertrag für 李\r\nX-Added: 1 =?utf-8?B?QQ==?=',
      replyTo: 'office@acme.example',
    });
    const mail = await server.next(address);
    expect(mail.secure).toBe(true);
    expect(mail.from!.value).toEqual([
      { address: MAIL_FROM, name: 'Bank ceo at bank.example Bcc: spy at people.example' },
    ]);
    expect(mail.to).toMatchObject({ value: [{ address }] });
    expect(mail.replyTo!.text).toBe('office@acme.example');
    expect(mail.subject).toBe('Vertrag für 李 X-Added: 1 = ?utf-8?B?QQ== ?=');
    expect([mail.text, mail.html]).toEqual(Array(2).fill(expect.stringContaining(SECRET)));
    expect(server.asked).toEqual([address]);
  });

  it('holds an attachment until it is sent, and leaves out one that is too large', async () => {
    const parts = [randomBytes(300_000), randomBytes(100), randomBytes(MAX_MAIL_BYTES)];
    const stored = await Promise.all(parts.map(upload));
    const [first, second, large] = stored.map(({ blobId }) => blobId) as [string, string, string];
    const file = { name: 'Müller.pdf', contentType: 'application/pdf' };
    const [one, other] = [newAddress(), newAddress()];
    const releases = [server.hang(one), server.hang(other)];
    await send(one, { attachments: [{ ...file, blobIds: [first, second] }] });
    await send(other, { attachments: [{ ...file, blobIds: [large] }] });
    for (const { id } of stored) await tenant.delete(`/v1/documents/${id}`);
    for (const release of releases) release();

    const [attached] = (await server.next(one)).attachments;
    expect(attached!.filename).toBe(file.name);
    expect(attached!.content.equals(Buffer.concat(parts.slice(0, 2)))).toBe(true);
    expect((await server.next(other)).attachments).toEqual([]);
    await expect.poll(() => stack.sql('SELECT id FROM blobs'), PATIENCE).toEqual([]);
  });

  it('ends a mail whose address is refused, and forgets that once one arrives', async () => {
    const address = newAddress();
    const accept = server.refuse(address);
    const about = await send(address);
    const refused = 'The mail server refused this address (550).';
    await expect.poll(() => errorOf(about), PATIENCE).toBe(refused);
    expect(await stack.sql(`SELECT FROM leased_work WHERE kind = 'mail'`)).toEqual([]);
    accept();
    await send(address, { about });
    await expect.poll(() => errorOf(about), PATIENCE).toBeUndefined();
  });

  it('repeats a mail after about 5 seconds, with the same Message-ID', async () => {
    const address = newAddress();
    server.onMail = () => {
      server.onMail = () => {};
      throw new Error('Stored, but not confirmed.');
    };
    const about = await send(address);
    await expect.poll(() => errorOf(about), PATIENCE).toMatch(/\(451\)\. It will be tried again/);
    const [{ seconds }] = await stack.sql(
      `SELECT extract(epoch FROM due_at - created_at)::float AS seconds
       FROM mails JOIN leased_work USING (id) WHERE about = $1`,
      [about],
    );
    expect(seconds).toBeGreaterThanOrEqual(4);
    await expect.poll(() => errorOf(about), PATIENCE).toBeUndefined();
    expect(server.received.filter((mail) => mail.address === address)).toHaveLength(2);
    expect(server.to(address)).toHaveLength(1);
  });

  it('loses nothing to a long outage or a wrong password, and says which it is', async () => {
    const [address, stale, withdrawn] = [newAddress(), newAddress(), newAddress()];
    await server.stop();
    const about = await send(address);
    const [expiring, unwanted] = [await send(stale), await send(withdrawn)];
    for (const each of [about, expiring, unwanted]) {
      await expect.poll(() => errorOf(each), PATIENCE).toMatch(/cannot be reached.*ECONNREFUSED/);
    }
    expect(await storedText(stack)).not.toMatch(
      new RegExp(
        [address, SECRET].flatMap((it) => [it, Buffer.from(it).toString('hex')]).join('|'),
      ),
    );
    await outbox.withdraw(database, [unwanted]);
    await stack.sql(`UPDATE mails SET expires_at = now() WHERE about = $1`, [expiring]);
    await stack.sql(`UPDATE mails SET created_at = now() - interval '9 days' WHERE about = $1`, [
      about,
    ]);

    server.password = 'another';
    await server.resume();
    await dueNow();
    await expect.poll(() => errorOf(about), PATIENCE).toMatch(/user name or password \(535\)/);
    server.password = MAIL_PASSWORD;
    await server.next(address);
    expect(await errorOf(expiring)).toMatch(/^The mail expired unsent\. .*cannot be reached/);
    expect([...server.to(stale), ...server.to(withdrawn)]).toEqual([]);
  });

  it('lets neither a hanging address nor a tenant with many of them delay others', async () => {
    const busy = await newTenant();
    const [slow, neighbour, stranger] = [newAddress(), newAddress(), newAddress()];
    const hanging = Array.from({ length: 70 }, newAddress);
    const releases = [slow, ...hanging].map((address) => server.hang(address));
    onTestFinished(() => releases.forEach((release) => release()));
    for (let count = 0; count < 40; count++) await send(slow, {}, busy);
    await send(neighbour, {}, busy);
    await server.next(neighbour);

    for (const address of hanging) await send(address, {}, busy);
    const open = () => hanging.filter((address) => server.asked.includes(address)).length;
    await expect.poll(open, PATIENCE).toBe(30);
    await send(stranger);
    await server.next(stranger);
    expect(open()).toBe(30);

    await operatorOf(stack).delete(`/admin/v1/organizations/${busy.organizationId}`);
    const left = () => stack.sql(`SELECT FROM leased_work WHERE kind = 'mail'`);
    await expect.poll(left, PATIENCE).toEqual([]);
  });

  it.each([
    ['mail-address-hour', ['ann@a.example', 'Ann+1@a.example', 'a.nn@A.example']],
    ['mail-hour', [newAddress(), newAddress(), newAddress()]],
  ])('holds mail past %s, but not a code, until the operator raises it', async (name, all) => {
    const limited = await newTenant({ [name]: 2 });
    // By subject, since mail that hung in an earlier test may still arrive.
    const arrived = () => server.received.filter(({ subject }) => subject === name).length;
    const abouts: string[] = [];
    for (const address of all) abouts.push(await send(address, { subject: name }, limited));
    const errors = async () => [...(await outbox.errorsAbout(abouts)).values()];
    await expect.poll(errors, PATIENCE).toEqual([expect.stringContaining(`(${name}: 2)`)]);
    await send(all[0]!, { onDemand: true, subject: 'Code' }, limited);
    await server.next(all[0]!, { subject: 'Code' });
    await expect.poll(arrived, PATIENCE).toBe(2);

    const path = `/admin/v1/organizations/${limited.organizationId}`;
    await operatorOf(stack).patch(path, { limits: { [name]: 3 } });
    await dueNow();
    await expect.poll(arrived, PATIENCE).toBe(3);
  });

  it('refuses the eleventh mail that is asked for in an hour', async () => {
    const [address, asked] = [newAddress(), { about: randomUUID(), onDemand: true }];
    for (let count = 0; count < 10; count++) await send(address, asked);
    await expect(send(address, asked)).rejects.toThrow(/retry after 3[56]\d\d seconds/);
    await send(address, { about: asked.about });
    await expect.poll(() => server.to(address), PATIENCE).toHaveLength(11);
  });

  it('keeps no content of mail that has ended, and sets a time to purge the rest', async () => {
    const kept = () => stack.sql('SELECT FROM mails WHERE encrypted_content IS NOT NULL');
    await expect.poll(kept, PATIENCE).toEqual([]);
    expect(await stack.sql('SELECT FROM mails WHERE purge_at IS NULL')).toEqual([]);
  });
});

describe("members' mail", () => {
  const ask = (email: string, by = browser()) => by.post(`${API}/password-reset`, { email });

  async function newOwner() {
    const ownerEmail = newAddress();
    const body = { name: '<b>Acme</b>', tier: 'team', ownerEmail };
    const { ownerInviteUrl } = await operatorOf(stack).create('/admin/v1/organizations', body);
    const mail = await server.next(ownerEmail);
    expect(mail.links).toEqual([ownerInviteUrl]);
    expect(mail.html).not.toContain('<b>');
    return { email: ownerEmail, owner: await browser().accept(ownerInviteUrl) };
  }

  it('mails invitations and reset links, and shows why one has not gone out', async () => {
    const { owner } = await newOwner();
    const [email, wrong] = [newAddress(), newAddress()];
    await owner.create(`${API}/invitations`, { email, role: 'member' });
    const { session } = await browser().accept((await server.next(email)).links[0]!);
    const { url } = await owner.create(`${API}/members/${session.member.id}/reset-link`, undefined);
    expect((await server.next(email, { subject: 'Reset' })).links).toEqual([url]);

    server.refuse(wrong, 450);
    const { id } = await owner.create(`${API}/invitations`, { email: wrong, role: 'member' });
    const listed = async () => (await owner.get(`${API}/invitations`)).body.data;
    const deliveryError = expect.stringContaining('(450)');
    await expect.poll(listed, PATIENCE).toMatchObject([{ id, deliveryError }]);
    await owner.delete(`${API}/invitations/${id}`);
    expect(await stack.sql('SELECT FROM mails WHERE about = $1', [id])).toEqual([]);
    expect((await owner.get(`${API}/inbox`)).status).toBe(404);
  });

  it.each(['"a b"@people.example', 'a€@people.example'])(
    'lets %s join and sign in, and says that it gets no mail',
    async (email) => {
      const { owner } = await newOwner();
      const { url } = await owner.create(`${API}/invitations`, { email, role: 'member' });
      const listed = async () => (await owner.get(`${API}/invitations`)).body.data;
      const deliveryError = expect.stringContaining('unusual symbols');
      await expect.poll(listed, PATIENCE).toMatchObject([{ deliveryError }]);
      await browser().accept(url, 'a password that is new');
      expect((await browser().signIn(email, 'a password that is new')).status).toBe(200);
    },
  );

  it('mails no reset link for an organization that requires single sign-on', async () => {
    const { email, owner } = await newOwner();
    const body = { name: 'Other', tier: 'team', ownerEmail: email };
    const other = await operatorOf(stack).create('/admin/v1/organizations', body);
    await browser().accept(other.ownerInviteUrl);
    // The latest sign-in is served first, so the other's mail shows that this one was passed over.
    await stack.sql(
      `INSERT INTO sso_settings VALUES ($1, '', '', '', '', '{}', 'member', true, false)`,
      [other.id],
    );
    await ask(email);
    await server.next(email, { subject: 'Reset' });
    const links = await stack.sql('SELECT organization_id FROM links WHERE email = $1', [email]);
    await stack.sql('DELETE FROM sso_settings');
    expect(links).toEqual([{ organization_id: owner.session.organization.id }]);
  });

  it('mails one link for a forgotten password, and answers a stranger the same', async () => {
    const [{ email }, stranger] = [await newOwner(), newAddress()];
    for (const address of [stranger, email]) {
      const statuses = [];
      for (let count = 0; count < 4; count++) statuses.push((await ask(address)).status);
      expect(statuses).toEqual([204, 204, 204, 429]);
    }
    const link = (await server.next(email, { subject: 'Reset' })).links[0]!;
    await browser().accept(link, 'a password that is new');
    expect((await browser().signIn(email, 'a password that is new')).status).toBe(200);
    expect(server.to(email)).toHaveLength(2);
    expect(server.asked).not.toContain(stranger);
    expect(stack.apis[0]!.logs() + stack.workers[0]!.logs()).not.toContain(tokenOf(link));

    const client = browser();
    for (let count = 0; count < 10; count++) await ask(newAddress(), client);
    expect((await ask(newAddress(), client)).status).toBe(429);
  });
});

describe('the operator', () => {
  it('sees faults in the metrics and the log, and no address, text or password', async () => {
    const worker = stack.workers[0]!;
    const { bytes } = await new ApiClient(worker.url, stack.env.QGW_METRICS_TOKEN).get('/metrics');
    for (const result of ['sent', 'held', 'refused', 'connection', 'login']) {
      expect(bytes.toString()).toMatch(RegExp(`mail_attempts_total{result="${result}".*} [1-9]`));
    }
    const logs = stack.apis[0]!.logs() + worker.logs();
    expect(logs).toContain('Check the user and password in QGW_SMTP_URL.');
    for (const text of ['people.example', SECRET, MAIL_PASSWORD, 'task failed']) {
      expect(logs).not.toContain(text);
    }
  });

  it('is told by the doctor that the CA is missing', async () => {
    const { code, output } = await runCommand(['doctor'], { ...stack.env, QGW_SMTP_CA: '' });
    expect(output).toMatch(/FAILED +Mail server .*No secure connection.*QGW_SMTP_CA/);
    expect(code).toBe(1);
  });
});
