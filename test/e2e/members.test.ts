import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { ApiClient, ASYNC, newHash, operatorOf } from '../support/api-client.js';
import { codeOf, enrol } from '../support/authenticator-app.js';
import { runCommand } from '../support/command.js';
import { MemberClient, PASSWORD, tokenOf } from '../support/member-client.js';
import { type Stack, startStack } from '../support/stack.js';
import { ALLOW_RECEIVER, startReceiver } from '../support/webhook-receiver.js';
import { describeSingleSignOn } from './sso-cases.js';

const API = '/dashboard/api';
const OTHER_PASSWORD = 'another long password';
const PUBLIC_URL = 'https://sign.example.com';

let stack: Stack;
let database: pg.Client;
let team: Awaited<ReturnType<typeof newOrganization>>;
let admin: MemberClient;
let member: MemberClient;
let clients = 0;

const newEmail = () => `${randomUUID()}@example.com`;
const pathOf = ({ session }: MemberClient) => `${API}/members/${session.member.id}`;
const statusOf = async (client: ApiClient) => (await client.get('/v1/me')).status;
const inspect = (link: string) => browser().post(`${API}/links/inspect`, { token: tokenOf(link) });

/** Each at an address of its own, as the trusted proxy reports it. */
const browser = (api = 0) =>
  new MemberClient(stack.apis[api]!.url, { 'X-Forwarded-For': `2001:db8:${++clients}::1` });

async function newOrganization(ownerEmail = newEmail(), password = PASSWORD) {
  // One test reads every route at once.
  const limits = { 'read-key': 100_000, 'read-org': 100_000 };
  const body = { name: 'Team', tier: 'team', limits, ownerEmail };
  const { id, apiKey, ownerInviteUrl } = await operatorOf(stack).create(
    '/admin/v1/organizations',
    body,
  );
  const owner = await browser().accept(ownerInviteUrl, password);
  return { id, owner, email: ownerEmail, key: new ApiClient(owner.url, apiKey.secret) };
}

const invite = async (by: MemberClient, role: string, email = newEmail()): Promise<string> =>
  (await by.create(`${API}/invitations`, { email, role })).url;
const join = async (by: MemberClient, role: string) => browser().accept(await invite(by, role));

beforeAll(async () => {
  stack = await startStack({ env: { QGW_TRUST_PROXY: '127.0.0.1', ...ALLOW_RECEIVER } });
  await stack.startApi({ QGW_PUBLIC_URL: `${PUBLIC_URL}/`, QGW_TRUST_PROXY: '' });
  database = new pg.Client(stack.postgres.url);
  await database.connect();
  team = await newOrganization();
  await team.key.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
  admin = await join(team.owner, 'admin');
  member = await join(admin, 'member');
}, 120_000);
afterAll(async () => {
  await database?.end();
  await stack?.stop();
});

it('lets an owner sign in, sign a document as themselves, and sign out', async () => {
  const owner = browser();
  const { body, headers } = await owner.signIn(` ${team.email.toUpperCase()}`);
  expect(body).toMatchObject({
    member: { email: team.email, role: 'owner' },
    publicUrl: owner.url,
  });
  expect(headers.getSetCookie()[0]).toMatch(/^qgw_session=.*; HttpOnly; SameSite=Strict$/);
  expect((await owner.get(`${API}/session`)).body).toEqual(body);
  expect((await owner.sign()).body.apiKeyId).toBe(body.member.id);

  const { id } = await owner.create('/v1/api-keys', { name: 'a' });
  const [event] = (await owner.get(`/v1/audit-events?targetId=${id}`)).body.data;
  expect(event.actor).toEqual({ type: 'member', id: body.member.id, name: team.email });

  const { cookie } = owner;
  expect((await owner.delete(`${API}/session`)).status).toBe(204);
  expect((await owner.get('/v1/me', { Cookie: cookie })).status).toBe(401);
});

it('refuses a member every changing route but verifying, the audit log, and secrets', async () => {
  const { paths } = (await team.key.get('/openapi.json')).body;
  expect(Object.keys(paths).filter((path) => path.includes('dashboard'))).toEqual([]);
  const routes = Object.entries<object>(paths)
    .filter(([path]) => path.startsWith('/v1/'))
    .flatMap(([path, item]) => Object.keys(item).map((verb) => `${verb.toUpperCase()} ${path}`));
  expect(routes.length).toBeGreaterThan(60);
  const managing = [
    'PATCH members/a',
    'DELETE members/a',
    'POST members/a/reset-link',
    'POST members/a/second-factor-reset',
    'POST second-factor/demand',
    'POST invitations',
    'DELETE invitations/a',
  ].map((route) => route.replace(' ', ` ${API}/`));
  for (const route of [...routes, ...managing]) {
    const [method, path] = route.replace(/\{\w+\}/g, 'a').split(' ') as [string, string];
    const { status, body } = await member.call(method, path, method === 'GET' ? undefined : {});
    if (route === 'POST /v1/verifications') expect(status).toBe(400);
    else if (method === 'GET' && !path.startsWith('/v1/audit-events'))
      expect([200, 404], route).toContain(status);
    else expect([status, body.details], route).toEqual([403, { reason: 'role' }]);
  }

  const elsewhere = { 'QGW-Workspace': (await admin.create('/v1/workspaces', { name: 'b' })).id };
  const hook = await admin.create('/v1/webhooks', {
    url: 'https://hooks.example.com',
    events: ['credential.expiring'],
  });
  for (const path of ['/v1/settings', '/v1/webhooks', `/v1/webhooks/${hook.id}`]) {
    const { status, bytes } = await member.get(path);
    expect([status, bytes.includes('whsec_')], path).toEqual([200, false]);
  }
  await admin.delete(`/v1/webhooks/${hook.id}`);
  expect((await admin.get('/v1/settings')).body.callbackSecret).toMatch(/^whsec_/);
  expect((await member.get('/v1/me', elsewhere)).body.workspace.name).toBe('b');
  expect((await member.get(`${API}/session`)).body.workspaces).toHaveLength(2);
});

it("shows a receiver's token to no member, audit log, log or metric", async () => {
  const receiver = await startReceiver(500);
  onTestFinished(() => receiver.close());
  const { origin } = new URL(receiver.url);
  const url = `${origin}/t0ken-in-path?key=t0ken#t0ken`;
  const { id: organizationId, owner, key } = await newOrganization();
  const looker = await join(owner, 'member');
  const credential = await key.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
  const hook = await key.create('/v1/webhooks', { url });
  const template = await key.create('/v1/templates', { name: 'a', callback: { url } });
  const signature = (await key.signHash({ templateId: template.id })).body;
  const documents = [{ hash: newHash() }];
  const batch = (await key.post('/v1/signature-batches', { documents, callback: { url } })).body;
  for (const log of ['/v1/callback-deliveries', `/v1/webhooks/${hook.id}/deliveries`]) {
    const attempts = async () => (await key.get(log)).body.data.flatMap((d: any) => d.attempts);
    await expect.poll(attempts, { timeout: 20_000 }).not.toEqual([]);
  }

  const { paths } = (await key.get('/openapi.json')).body;
  const reads = Object.keys(paths)
    .filter((path) => path.startsWith('/v1/') && paths[path].get)
    .concat(
      ['overview', 'session', 'signatures/{id}/waiting', 'trusted-roots'].map(
        (path) => `${API}/${path}`,
      ),
    );
  const ids = [credential, hook, template, signature, batch].map(({ id }) => id);
  const readsThatHold = async (client: ApiClient, text: RegExp) => {
    const found = new Set<string>();
    for (const read of reads) {
      for (const path of new Set(ids.map((id) => read.replace('{id}', id)))) {
        const { status, bytes } = await client.get(path);
        expect(status).not.toBe(429);
        if (text.test(bytes.toString())) found.add(read);
      }
    }
    return [...found].sort();
  };
  const withUrls = [
    '/v1/callback-deliveries',
    '/v1/templates',
    '/v1/templates/{id}',
    '/v1/webhooks',
    '/v1/webhooks/{id}',
  ];
  expect(await readsThatHold(looker, /t0ken|whsec_/)).toEqual([]);
  expect(await readsThatHold(looker, new RegExp(`"${origin}/…"`))).toEqual(withUrls);
  expect(await readsThatHold(owner, /t0ken/)).toEqual(withUrls);
  expect(await readsThatHold(await key.withNewKey(), /t0ken/)).toEqual(withUrls);

  for (const role of [...stack.apis, ...stack.workers]) {
    const metrics = await new ApiClient(role.url, stack.env.QGW_METRICS_TOKEN).get('/metrics');
    expect(metrics.status).toBe(200);
    expect(role.logs() + metrics.bytes.toString()).not.toContain('t0ken');
  }
  await operatorOf(stack).delete(`/admin/v1/organizations/${organizationId}`);
});

it("refuses another site's requests, and ignores a cookie beside an Authorization header", async () => {
  const foreign = [
    { Origin: 'https://other.example' },
    { Origin: 'null' },
    { 'Sec-Fetch-Site': 'same-site' },
  ] as Record<string, string>[];
  for (const headers of [
    ...foreign,
    { 'QGW-CSRF': '' },
    { 'QGW-CSRF': member.session.csrfToken },
  ]) {
    expect((await admin.post('/v1/api-keys', { name: 'a' }, headers)).body.details).toEqual({
      reason: 'csrf',
    });
    expect((await admin.delete(`${API}/session`, headers)).status).toBe(403);
  }
  for (const headers of foreign) {
    const signIn = { email: team.email, password: PASSWORD };
    expect((await browser().post(`${API}/session`, signIn, headers)).status).toBe(403);
  }
  expect((await admin.post('/v1/api-keys', { name: 'a' }, { Origin: admin.url })).status).toBe(201);
  expect((await admin.get('/v1/me', { Authorization: 'Bearer wrong' })).status).toBe(401);
  expect((await admin.get(`${API}/members`, { Authorization: team.key.secret! })).status).toBe(401);
  expect((await admin.get('/admin/v1/organizations')).status).toBe(401);
});

it('lets a link work once, until it expires or is withdrawn, and stores no token', async () => {
  const [link, expiring, withdrawn] = [
    await invite(admin, 'member'),
    await invite(admin, 'member'),
    await invite(admin, 'member'),
  ];
  expect((await inspect(link)).body).toMatchObject({
    kind: 'invitation',
    role: 'member',
    organization: { name: 'Team' },
  });
  const stored = await database.query(
    'SELECT l::text FROM links l UNION SELECT s::text FROM sessions s UNION SELECT m::text FROM members m UNION SELECT a::text FROM audit_events a',
  );
  for (const secret of [tokenOf(link), admin.cookies.get('qgw_session')!, PASSWORD]) {
    expect(JSON.stringify(stored.rows) + stack.apis[0]!.logs()).not.toContain(secret);
  }

  const accept = (password?: string) =>
    browser().post(`${API}/links/accept`, { token: tokenOf(link), password });
  expect((await accept()).body.message).toBe('password is required.');
  expect((await accept('short')).body.message).toBe('password must be at least 12 characters.');
  const both = await Promise.all([accept(PASSWORD), accept(OTHER_PASSWORD)]);
  expect(both.map(({ status }) => status).sort()).toEqual([200, 410]);

  const [last, before] = (await admin.get(`${API}/invitations`)).body.data;
  await admin.delete(`${API}/invitations/${last.id}`);
  await database.query('UPDATE links SET expires_at = now() WHERE id = $1', [before.id]);
  for (const each of [link, expiring, withdrawn, `${link}x`])
    expect((await inspect(each)).status).toBe(410);
});

it('ends an invitation after 7 days, and a reset link after 24 hours', async () => {
  const reset = await admin.create(`${pathOf(member)}/reset-link`, undefined);
  for (const [link, almost] of [
    [await invite(admin, 'member'), '167 hours 58 minutes'],
    [reset.url, '23 hours 58 minutes'],
  ]) {
    const statusAfter = async (time: string) => {
      await database.query(
        `UPDATE links SET expires_at = expires_at - $2::interval WHERE hash = encode(sha256($1), 'hex')`,
        [tokenOf(link), time],
      );
      return (await inspect(link)).status;
    };
    expect([await statusAfter(almost), await statusAfter('2 minutes')]).toEqual([200, 410]);
  }
});

it("lists and audits the invitations that end with their maker's password, role or removal", async () => {
  const { owner } = await newOrganization();
  const maker = await join(owner, 'owner');
  const reasons = async () =>
    (await owner.get(`${API}/invitations`)).body.data.map((each: any) => each.revokedBecause);
  const [high, low] = [await invite(maker, 'owner'), await invite(maker, 'admin', 'a@example.com')];
  await owner.patch(pathOf(maker), { role: 'admin' });
  expect(await reasons()).toEqual([null, 'role-changed']);
  expect([(await inspect(high)).status, (await inspect(low)).status]).toEqual([410, 200]);

  await maker.post(`${API}/password`, { currentPassword: PASSWORD, newPassword: OTHER_PASSWORD });
  expect(await reasons()).toEqual(['password-changed', 'role-changed']);
  expect((await inspect(await invite(maker, 'admin', 'a@example.com'))).status).toBe(200);
  await owner.delete(pathOf(maker));
  expect(await reasons()).toEqual(['removed', 'role-changed']);
  const events = (await owner.get('/v1/audit-events?action=invitation.revoked')).body.data;
  expect(events.map(({ changes }: any) => changes.reason)).toEqual([
    'removed',
    'password-changed',
    'role-changed',
  ]);
});

it('takes addresses from the settings, never from the request', async () => {
  const email = newEmail();
  const path = `/admin/v1/organizations/${team.id}/owner-links`;
  const forged = await operatorOf(stack).post(
    path,
    { email },
    { 'X-Forwarded-Host': 'other.example' },
  );
  expect(forged.body.url).toContain(`${admin.url}/dashboard/join#`);
  const { url } = await operatorOf(stack).at(stack.apis[1]!).create(path, { email });
  expect(url).toContain(`${PUBLIC_URL}/dashboard/join#`);
  expect((await inspect(forged.body.url)).status).toBe(410);

  const secure = browser(1);
  const { headers } = await secure.signIn(team.email);
  expect(headers.getSetCookie()[0]).toMatch(
    /^__Host-qgw_session=.*; HttpOnly; Secure; SameSite=Strict$/,
  );
  expect(await statusOf(secure)).toBe(200);
});

it("gives an admin no way into an owner's place", async () => {
  const { owner } = team;
  const email = newEmail();
  const { id } = await owner.create(`${API}/invitations`, { email, role: 'owner' });
  const attempts = await Promise.all([
    admin.patch(pathOf(admin), { role: 'owner' }),
    admin.patch(pathOf(owner), { role: 'member' }),
    admin.delete(pathOf(owner)),
    admin.post(`${pathOf(owner)}/reset-link`),
    admin.post(`${API}/invitations`, { email: newEmail(), role: 'owner' }),
    admin.post(`${API}/invitations`, { email, role: 'member' }),
    admin.delete(`${API}/invitations/${id}`),
  ]);
  expect(attempts.map(({ status }) => status)).toEqual(Array(7).fill(403));
  expect(
    (await admin.post(`${API}/invitations`, { email: team.email, role: 'admin' })).status,
  ).toBe(409);

  const promoted = await join(admin, 'member');
  const kept = await admin.create(`${pathOf(promoted)}/reset-link`, undefined);
  expect((await owner.patch(pathOf(promoted), { role: 'owner' })).body.role).toBe('owner');
  expect((await inspect(kept.url)).status).toBe(410);
  const sandboxLink = await operatorOf(stack).post(`${API}/sandboxes/${team.id}/link`);
  expect(sandboxLink.status).toBe(404);
});

it('keeps the last owner, also when two leave at once on two processes', async () => {
  const { id, owner } = await newOrganization();
  expect((await owner.delete(pathOf(owner))).status).toBe(409);
  const second = await browser(1).accept(await invite(owner, 'owner'));
  const both = await Promise.all(
    [owner, second].map((each) => each.patch(pathOf(each), { role: 'admin' })),
  );
  expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
  const owners = "SELECT FROM members WHERE organization_id = $1 AND role = 'owner'";
  expect((await database.query(owners, [id])).rowCount).toBe(1);
});

it('follows a password change, a reset, a new role, a removal and expiry on every process', async () => {
  const soon = (check: () => Promise<void>) => vi.waitFor(check, { timeout: 2000 });
  const ends = (client: MemberClient) => soon(async () => expect(await statusOf(client)).toBe(401));
  const first = await join(team.owner, 'admin');
  const { email } = first.session.member;
  const second = browser(1);
  await second.signIn(email);

  const change = (currentPassword: string) =>
    first.post(`${API}/password`, { currentPassword, newPassword: OTHER_PASSWORD });
  expect((await change('wrong')).body.message).toBe('currentPassword is wrong.');
  const beforeChange = await invite(second, 'admin');
  expect((await change(PASSWORD)).status).toBe(204);
  await ends(second);
  expect((await inspect(beforeChange)).status).toBe(410);
  expect(await statusOf(first)).toBe(200);
  expect((await browser().signIn(email)).status).toBe(401);

  const beforeReset = await invite(first, 'admin');
  await second.accept((await admin.create(`${pathOf(first)}/reset-link`, undefined)).url);
  await ends(first);
  expect((await inspect(beforeReset)).status).toBe(410);
  const spare = await invite(second, 'admin');
  expect((await second.get('/v1/audit-events')).status).toBe(200);
  await admin.patch(pathOf(second), { role: 'member' });
  await soon(async () => expect((await second.get('/v1/audit-events')).status).toBe(403));
  expect((await inspect(spare)).status).toBe(410);

  expect((await first.signIn(email)).status).toBe(200);
  await database.query(
    'UPDATE sessions SET expires_at = now() WHERE hash = encode(sha256($1), $2)',
    [first.cookies.get('qgw_session'), 'hex'],
  );
  await ends(first);
  expect(await statusOf(second)).toBe(200);
  await admin.delete(pathOf(second));
  await ends(second);
});

it("keeps one organization from reaching another's people through their address", async () => {
  const [own, stranger] = [await newOrganization(), await newOrganization()];
  const squatter = await browser().accept(
    await invite(stranger.owner, 'admin', own.email),
    OTHER_PASSWORD,
  );
  const organizationOf = async (password: string, id?: string) =>
    (await browser().signIn(own.email, password, id)).body.organization?.id;
  expect(await organizationOf(OTHER_PASSWORD)).toBe(stranger.id);
  expect(await organizationOf(OTHER_PASSWORD, own.id)).toBeUndefined();
  expect((await stranger.owner.post(`${pathOf(own.owner)}/reset-link`)).status).toBe(404);

  await browser().accept(
    (await stranger.owner.create(`${pathOf(squatter)}/reset-link`, undefined)).url,
  );
  expect(await organizationOf(PASSWORD)).toBe(own.id);
  expect(await organizationOf(PASSWORD, stranger.id)).toBe(stranger.id);
  expect(await statusOf(own.owner)).toBe(200);
});

it("throttles guesses, but not the member's own browser, whatever strangers do", async () => {
  const { owner, email } = await newOrganization();
  const guess = (client: () => MemberClient, count: number) =>
    Promise.all(Array.from({ length: count }, () => client().signIn(email, 'wrong')));
  const unknown = await browser().signIn(newEmail(), 'wrong');

  // This process trusts no proxy, so each of these is the same client.
  const answers = await guess(() => browser(1), 12);
  const refused = answers.filter(({ status }) => status === 429);
  expect(refused).toHaveLength(2);
  expect(Number(refused[0]!.headers.get('Retry-After'))).toBeLessThanOrEqual(60);
  expect(answers.find(({ status }) => status === 401)!.body.message).toBe(unknown.body.message);
  expect((await browser().signIn(email)).status).toBe(200);

  await guess(browser, 19);
  expect((await browser().signIn(email)).body.details).toEqual({
    violatedPolicies: ['sign-in-account'],
  });
  expect((await owner.signIn(email)).status).toBe(200);
  expect((await member.signIn(email)).status).toBe(401);
}, 90_000);

it("bounds dashboard use with windows of its own, and shows the keys' use and the queue", async () => {
  const { id, owner, key } = await newOrganization();
  const operator = operatorOf(stack);
  await owner.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
  await operator.patch(`/admin/v1/organizations/${id}`, { limits: { 'sign-org': 1, backlog: 3 } });
  await operator.post('/admin/v1/signers/software/pause');
  const answers = [];
  for (const client of [owner, owner, key]) answers.push(await client.signHash({}, ASYNC));
  expect(answers.map(({ status }) => status)).toEqual([202, 202, 202]);
  expect((await owner.signHash()).body.details.violatedPolicies).toEqual(['backlog']);
  for (let count = 3; count < 20; count++) await owner.post('/v1/signatures', {});
  expect((await owner.signHash()).body.details.violatedPolicies).toEqual(['dashboard-sign-member']);

  const { lanes, limits } = (await owner.get(`${API}/overview`)).body;
  expect(lanes).toMatchObject([
    {
      priority: 'interactive',
      waiting: 3,
      oldestAgeSeconds: expect.any(Number),
      signerState: 'paused',
    },
  ]);
  expect(limits).toEqual(
    expect.arrayContaining([
      {
        name: 'sign-key',
        limit: 600,
        used: 1,
        apiKey: { id: answers[2]!.body.apiKeyId, name: 'First key' },
      },
      { name: 'sign-org', limit: 1, used: 1 },
      { name: 'write-key', limit: 1200, used: 0 },
      { name: 'backlog', limit: 3, used: 3 },
    ]),
  );

  const last = answers[2]!.body.id;
  const waiting = `${API}/signatures/${last}/waiting`;
  await owner.post(`/v1/signatures/${answers[1]!.body.id}/cancel`);
  expect((await owner.get(waiting)).body).toEqual({ reason: 'signer-paused', ahead: 1 });
  expect((await admin.get(waiting)).status).toBe(404);
  await operator.post('/admin/v1/signers/software/resume');
  await owner.ended(last);
  expect((await owner.get(waiting)).body).toEqual({ reason: null, ahead: null });
});

it("lets the operator reset an owner's password, and erases people with their organization", async () => {
  const { id, owner, email } = await newOrganization();
  const path = `/admin/v1/organizations/${id}`;
  const reset = await operatorOf(stack).create(`${path}/owner-links`, { email });
  expect(reset.kind).toBe('reset');
  const link = await invite(await owner.accept(reset.url, OTHER_PASSWORD), 'member');

  await operatorOf(stack).delete(path);
  expect(await statusOf(owner)).toBe(401);
  expect((await inspect(link)).status).toBe(410);
  expect((await browser().signIn(email, OTHER_PASSWORD)).status).toBe(401);
  const left = `SELECT FROM members WHERE organization_id = $1 UNION ALL
    SELECT FROM links WHERE organization_id = $1 UNION ALL SELECT FROM sessions WHERE member_id = $2`;
  const isErased = async () =>
    !(await database.query(left, [id, owner.session.member.id])).rowCount;
  await vi.waitUntil(isErased, { timeout: 15_000, interval: 200 });
});

describe('a second factor', () => {
  const FACTOR = `${API}/second-factor`;
  const password = PASSWORD;
  const signIn = (email: string, code?: string, api = 0) =>
    browser(api).post(`${API}/session`, { email, password, code });
  const actionsOn = async (key: ApiClient, { session }: MemberClient) =>
    (await key.get(`/v1/audit-events?targetId=${session.member.id}`)).body.data.map(
      ({ action }: any) => action,
    );

  it('takes each code once, also on two processes, and stores none of them', async () => {
    const { owner, email, key } = await newOrganization();
    const earlier = browser();
    await earlier.signIn(email);
    expect((await enrol(owner, 'wrong')).answer.body.message).toBe('password is wrong.');
    const { secret, code, recoveryCodes } = await enrol(owner);
    expect([await statusOf(owner), await statusOf(earlier)]).toEqual([200, 401]);

    const without = await signIn(email);
    expect([without.body.details, without.headers.getSetCookie()]).toEqual([
      { reason: 'code-required' },
      [],
    ]);
    expect((await signIn(email, code)).body.message).toBe('code is wrong, or has been used.');
    for (const once of [codeOf(secret, 1), recoveryCodes[0]!.toUpperCase()]) {
      const answers = await Promise.all([0, 1].map((api) => signIn(email, once, api)));
      expect(answers.map(({ status }) => status).sort()).toEqual([200, 400]);
    }
    expect((await owner.get(FACTOR)).body.recoveryCodesLeft).toBe(9);

    const { rows } = await database.query(
      `SELECT m::text || encode(encrypted_totp_secret, 'escape') FROM members m UNION SELECT a::text FROM audit_events a`,
    );
    const kept = (JSON.stringify(rows) + stack.apis[0]!.logs()).replaceAll('-', '').toUpperCase();
    for (const text of [secret, ...recoveryCodes]) {
      expect(kept).not.toContain(text.replaceAll('-', '').toUpperCase());
    }

    await owner.post(`${FACTOR}/recovery-codes`, { password });
    expect((await signIn(email, recoveryCodes[1])).status).toBe(400);
    expect((await owner.post(`${FACTOR}/disable`, { password: '' })).status).toBe(400);
    await owner.post(`${FACTOR}/disable`, { password });
    expect((await signIn(email)).status).toBe(200);
    expect(await actionsOn(key, owner)).toEqual(
      expect.arrayContaining(
        [
          'second_factor_enabled',
          'recovery_code_used',
          'recovery_codes_replaced',
          'second_factor_disabled',
        ].map((verb) => `member.${verb}`),
      ),
    );
  });

  it('is asked for by a reset link too, which gives no more guesses', async () => {
    const { id, owner, email, key } = await newOrganization();
    const { secret, recoveryCodes } = await enrol(owner);
    const { url } = await operatorOf(stack).create(`/admin/v1/organizations/${id}/owner-links`, {
      email,
    });
    const accept = (code?: string, api = 0) =>
      browser(api).post(`${API}/links/accept`, { token: tokenOf(url), password, code });
    expect((await accept()).body.details).toEqual({ reason: 'code-required' });

    const wrong = codeOf(secret, 100);
    const guesses = await Promise.all([0, 1, 0, 1, 0, 1].map((api) => accept(wrong, api)));
    expect(guesses.map(({ status }) => status).sort()).toEqual([400, 400, 400, 400, 400, 429]);
    expect((await signIn(email, codeOf(secret, 1))).body.message).toBe(
      'Too many wrong codes. Try again in a minute, or use a recovery code.',
    );
    expect(await actionsOn(key, owner)).toContain('member.second_factor_paused');
    expect((await accept(recoveryCodes[0])).status).toBe(200);
    expect((await signIn(email)).status).toBe(403);
  });

  it('can be demanded and reset by an owner alone, or by the operator', async () => {
    const { id, owner, email, key } = await newOrganization();
    const other = await browser(1).accept(await invite(owner, 'admin'));
    const demand = (by: MemberClient, isRequired: boolean) =>
      by.post(`${FACTOR}/demand`, { password, isRequired });
    await enrol(owner);
    expect((await demand(owner, true)).status).toBe(204);
    expect((await key.patch('/v1/organization', { requireSecondFactor: false })).status).toBe(400);
    expect((await key.get('/v1/organization')).body.requireSecondFactor).toBe(true);

    await expect.poll(() => statusOf(other), { timeout: 2000 }).toBe(403);
    for (const path of [
      '/v1/api-keys',
      `${API}/invitations`,
      `${API}/password`,
      `${FACTOR}/demand`,
    ]) {
      expect((await other.post(path, {})).body.details).toEqual({
        reason: 'second-factor-required',
      });
    }
    expect((await other.get(`${API}/session`)).body.lacksSecondFactor).toBe(true);
    await enrol(other);
    expect(await statusOf(other)).toBe(200);
    expect((await other.post(`${FACTOR}/disable`, { password })).status).toBe(409);
    expect((await demand(other, false)).body.details).toEqual({ reason: 'role' });

    const reset = (by: MemberClient, whose: MemberClient) =>
      by.post(`${pathOf(whose)}/second-factor-reset`, { password });
    expect((await reset(other, owner)).status).toBe(403);
    expect((await reset(team.owner, other)).status).toBe(404);
    expect((await reset(owner, other)).status).toBe(204);
    await expect.poll(() => statusOf(other), { timeout: 2000 }).toBe(401);
    const members = (await owner.get(`${API}/members`)).body.data;
    expect(members.map((each: any) => each.secondFactorSince)).toEqual([null, expect.any(String)]);

    const env = { QGW_URL: owner.url, QGW_ADMIN_TOKEN: stack.env.QGW_ADMIN_TOKEN };
    const command = (...args: string[]) => runCommand(['admin', 'organizations', ...args], env);
    expect(await command('reset-second-factor', id, email)).toEqual({ code: 0, output: '' });
    expect((await signIn(email)).body.lacksSecondFactor).toBe(true);
    const { output } = await command('update', id, '--no-require-second-factor');
    expect(JSON.parse(output).requireSecondFactor).toBe(false);
    expect(await actionsOn(key, owner)).toContain('member.second_factor_reset');
  });
});

describeSingleSignOn({ stack: () => stack, browser, newOrganization, invite });

it("serves the app's page for its routes, under a strict policy, and no file beside it", async () => {
  const page = await browser().get('/dashboard/developers/api-keys');
  expect(page.bytes.toString()).toContain('<div id="root">');
  expect((await browser().get('/dashboard')).bytes).toEqual(page.bytes);
  expect(page.headers.get('Cache-Control')).toBe('no-cache');
  const policy = page.headers.get('Content-Security-Policy');
  expect(policy).toMatch(/default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);

  const script = await browser().get(/src="([^"]+)"/.exec(page.bytes.toString())![1]!);
  expect(script.headers.get('Cache-Control')).toContain('immutable');
  expect((await browser().get('/dashboard/..%2Fapps/cli/src/main.js')).bytes).toEqual(page.bytes);
  for (const path of ['/dashboard/assets/gone.js', `${API}/nothing`]) {
    expect((await browser().get(path)).body.code, path).toBe(9004);
  }
});
