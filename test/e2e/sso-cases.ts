import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type ApiClient, operatorOf } from '../support/api-client.js';
import { checkedAuditLog } from '../support/audit-chain.js';
import { codeOf, enrol } from '../support/authenticator-app.js';
import {
  CLIENT_SECRET,
  type IdentityProvider,
  startIdentityProvider,
} from '../support/identity-provider.js';
import { type MemberClient, PASSWORD, tokenOf } from '../support/member-client.js';
import type { Stack } from '../support/stack.js';
import { storedText } from '../support/stored-text.js';

const API = '/dashboard/api';
const SSO = '/v1/organization/sso';

interface Rig {
  stack: () => Stack;
  browser: () => MemberClient;
  newOrganization: (
    ownerEmail?: string,
  ) => Promise<{ id: string; owner: MemberClient; email: string; key: ApiClient }>;
  invite: (by: MemberClient, role: string, email?: string) => Promise<string>;
}

const statusOf = async (client: ApiClient) => (await client.get('/v1/me')).status;
const eventsOf = async (key: ApiClient, action: string) =>
  (await key.get(`/v1/audit-events?action=${action}`)).body.data.map((each: any) => each.changes);

/** The cases run on the stack of the file that calls this. */
export function describeSingleSignOn({ stack, browser, newOrganization, invite }: Rig) {
  describe('single sign-on', () => {
    let provider: IdentityProvider;
    const refusalOf = async (id: string, account: string, tester?: MemberClient) =>
      (await provider.signIn(id, account, tester)).refusal;

    beforeAll(async () => {
      provider = await startIdentityProvider(stack().apis[0]!.url);
    });
    afterAll(() => provider?.stop());

    it('stores only a setting that works, and keeps its secret', async () => {
      const { id, key } = await newOrganization();
      const wrong: [object, RegExp][] = [
        [{ issuer: `${provider.issuer}/realm` }, /^issuer .* status 404/],
        [{ issuer: `${provider.issuer}/.well-known/openid-configuration` }, /^issuer must end/],
        [{ issuer: 'http://127.0.0.1/?a' }, /^issuer must be a URL/],
        [{ clientSecret: 'wrong' }, /^clientSecret was refused/],
        [{ clientSecret: undefined }, /^clientSecret is required/],
        [{ domains: [] }, /^domains/],
        [{ domains: ['*.example.com'] }, /^domains/],
        [{ defaultRole: 'owner' }, /^defaultRole/],
      ];
      for (const [changes, message] of wrong) {
        expect((await provider.setUp(key, id, changes)).body.message).toMatch(message);
      }
      expect((await key.get(SSO)).status).toBe(404);

      const { body } = await provider.setUp(key, id, {
        domains: ['Example.COM', 'bücher.example'],
      });
      expect(body).toEqual({
        issuer: provider.issuer,
        clientId: id,
        domains: ['example.com', 'xn--bcher-kva.example'],
        defaultRole: 'member',
        required: false,
        approved: false,
        redirectUri: `${key.url}/dashboard/sso/${id}/callback`,
        signInUrl: `${key.url}/dashboard/sso/${id}`,
      });
      const down = await startIdentityProvider(key.url);
      await down.setUp(key, id, { required: true });
      down.stop();
      const start = await browser().post(`${API}/sso/start`, { organizationId: id });
      expect(start.body.message).toBe('The provider could not be reached: the connection failed.');
      expect((await down.setUp(key, id, { clientSecret: undefined })).body.required).toBe(false);
      await provider.setUp(key, id, { domains: body.domains });
      const moved = await key.call('PUT', SSO, { ...body, issuer: key.url });
      expect(moved.body.message).toBe('clientSecret is required when the issuer changes.');
      await key.call('PUT', SSO, { ...body, defaultRole: 'admin' });
      // Saving the same secret again changes nothing, so it is no event.
      await key.call('PUT', SSO, { ...body, defaultRole: 'admin', clientSecret: CLIENT_SECRET });
      const { client, member } = await provider.signIn(id, 'Zoë@Bücher.example');
      expect(member).toMatchObject({ email: 'zoë@bücher.example', role: 'admin' });
      expect((await eventsOf(key, 'sso.changed'))[0]).toEqual({ defaultRole: 'admin' });
      const traces = (await storedText(stack())) + stack().apis[0]!.logs();
      expect(traces).not.toContain(CLIENT_SECRET);
      expect(traces).not.toContain(Buffer.from(CLIENT_SECRET).toString('hex'));

      const password = { currentPassword: '', newPassword: PASSWORD };
      expect((await client.post(`${API}/password`, password)).status).toBe(409);
      expect((await key.delete(SSO)).status).toBe(204);
      expect(await statusOf(client)).toBe(401);
    });

    it('knows a person by subject, and keeps out the unverified, strangers and the removed', async () => {
      const { id, owner, key } = await newOrganization();
      await provider.setUp(key, id);
      const as = (subject: string, email: string, claims: object = { email_verified: true }) => {
        provider.accounts.set(subject, { email, ...claims });
        return provider.signIn(id, subject);
      };
      expect((await as('a', 'a@example.com', { email_verified: false })).refusal).toBe(
        'sso-unverified',
      );
      expect((await as('a', 'a@example.org')).refusal).toBe('sso-domain');
      expect(await refusalOf(id, '')).toBe('sso-denied');
      const { member } = await as('a', 'a@example.com', { xms_edov: true, name: 'A' });
      expect(member).toMatchObject({ name: 'A', role: 'member' });
      expect((await as('a', 'b@example.com')).member).toEqual({
        ...member,
        email: 'b@example.com',
      });
      expect((await as('a', 'b@example.com', {})).refusal).toBe('sso-unverified');
      await provider.setUp(key, id, { issuer: `${provider.issuer}/` });
      expect((await as('b', 'b@example.com')).refusal).toBe('sso-other-account');
      // A new client may bring new subjects.
      await provider.setUp(key, id, { clientId: `${id}-2` });
      expect((await as('b', 'b@example.com')).member.id).toBe(member.id);

      const byPassword = await browser().accept(await invite(owner, 'member', 'c@example.com'));
      for (const each of [member, byPassword.session.member]) {
        await owner.delete(`${API}/members/${each.id}`);
      }
      expect((await as('b', 'renamed@example.com')).refusal).toBe('sso-removed');
      expect(await refusalOf(id, 'c@example.com')).toBe('sso-removed');
      await invite(owner, 'admin', 'b@example.com');
      expect((await as('b', 'b@example.com')).member.role).toBe('admin');
      expect((await owner.get(`${API}/invitations`)).body.data).toEqual([]);
    });

    it('takes an answer only once, in the browser and organization that asked', async () => {
      const [{ id, key }, other] = [await newOrganization(), await newOrganization()];
      await provider.setUp(key, id);
      await provider.setUp(other.key, other.id);
      const [asker, bystander] = [browser(), browser()];
      const start = async (client: MemberClient) =>
        (await client.post(`${API}/sso/start`, { organizationId: id })).body.url as string;
      const finish = async (client: MemberClient, query: string, organizationId = id) =>
        (await client.post(`${API}/sso/finish`, { organizationId, query })).body;

      const otherNonce = new URL(await start(asker));
      otherNonce.searchParams.set('nonce', 'another');
      const refusal = await finish(asker, await provider.visit(otherNonce.href, 'a@example.com'));
      expect(refusal.message).toMatch(/not valid: .*nonce/);

      const query = await provider.visit(await start(asker), 'a@example.com');
      const state = new URL(await start(bystander)).searchParams.get('state');
      for (const client of [browser(), bystander]) {
        expect((await finish(client, query)).details.reason).toBe('sso-expired');
      }
      const passedOn = query.replace(/state=[^&]+/, `state=${state}`);
      expect((await finish(bystander, passedOn)).message).toMatch(/invalid_grant/);
      expect((await finish(asker, query, other.id)).details.reason).toBe('sso-expired');
      const attempt = asker.cookies.get('qgw_sso')!;
      expect(await finish(asker, query)).toBeUndefined();
      asker.cookies.set('qgw_sso', attempt);
      expect((await finish(asker, query)).message).toMatch(/invalid_grant/);
    });

    it("gives an admin's provider no owner, until an owner approves it", async () => {
      const { id, owner, email, key } = await newOrganization();
      await provider.setUp(key, id);
      await invite(owner, 'owner', 'next@example.com');
      expect(await refusalOf(id, email)).toBe('sso-needs-approval');
      expect(await refusalOf(id, 'next@example.com')).toBe('sso-not-approved');
      const promoted = await provider.signIn(id, 'a@example.com');
      await owner.patch(`${API}/members/${promoted.member.id}`, { role: 'owner' });
      expect(await statusOf(promoted.client)).toBe(401);
      expect(await refusalOf(id, 'a@example.com')).toBe('sso-not-approved');

      expect(await refusalOf(id, 'b@example.com', owner)).toBe('sso-other-account');
      expect(await refusalOf(id, email, owner)).toBeUndefined();
      expect((await provider.signIn(id, email)).member.role).toBe('owner');
      expect((await provider.signIn(id, 'next@example.com')).member.role).toBe('owner');
      expect(await eventsOf(key, 'sso.approved')).toHaveLength(1);
      await provider.setUp(key, id, { clientId: `${id}-2` });
      expect(await statusOf(owner)).toBe(401);
      const asked = await provider.signIn(id, email);
      expect(asked.refusal).toBe('sso-needs-approval');
      // An approval is for the provider that the owner was asked about.
      await provider.setUp(key, id, { clientId: `${id}-3` });
      expect((await asked.finish({ password: PASSWORD })).refusal).toBe('sso-expired');
    });

    it('lets an owner in with their password and code, where a key has required it at once', async () => {
      const { id, owner, email, key } = await newOrganization();
      const { secret, recoveryCodes } = await enrol(owner);
      await provider.setUp(key, id, { defaultRole: 'member', required: true });
      const { finish, query } = await provider.signIn(id, email);
      const code = codeOf(secret, 1);
      expect((await finish({ password: 'a guess', code })).refusal).toBe('password is wrong.');
      expect((await finish({ password: PASSWORD })).refusal).toBe('code-required');
      expect((await key.get(SSO)).body.approved).toBe(false);
      expect((await finish({ password: PASSWORD, code })).member.role).toBe('owner');
      expect((await key.get(SSO)).body.approved).toBe(true);

      const next = await provider.signIn(id, email);
      expect(next).toMatchObject({ refusal: 'code-required', member: undefined });
      for (let guess = 0; guess < 5; guess++) {
        expect((await next.finish({ code })).refusal).toMatch(/^code is wrong/);
      }
      expect((await next.finish({ code })).status).toBe(429);
      expect((await next.finish({ code: recoveryCodes[0] })).member.email).toBe(email);

      const providersCode = new URLSearchParams(query).get('code')!;
      await fetch(`${key.url}/dashboard/sso/${id}/callback${query}`).then((page) => page.text());
      const traces = (await checkedAuditLog(key)).text + stack().apis[0]!.logs();
      for (const each of [CLIENT_SECRET, PASSWORD, secret, recoveryCodes[0], providersCode]) {
        expect(traces).not.toContain(each);
      }
    });

    it('is no way round the demand for a second factor, or a suspension', async () => {
      const { id, key } = await newOrganization();
      const change = (body: object) =>
        operatorOf(stack()).patch(`/admin/v1/organizations/${id}`, body);
      await provider.setUp(key, id);
      const { client } = await provider.signIn(id, 'a@example.com');
      await change({ requireSecondFactor: true });
      const later = await provider.signIn(id, 'b@example.com');
      expect([await statusOf(client), await statusOf(later.client)]).toEqual([403, 403]);
      const { secret } = await enrol(client, '');
      expect(await statusOf(client)).toBe(200);

      const { finish, refusal } = await provider.signIn(id, 'a@example.com');
      expect(refusal).toBe('code-required');
      await change({ suspended: true });
      expect((await finish({ code: codeOf(secret, 1) })).refusal).toBe('suspended');
    });

    it('reaches nobody in another organization that has the same issuer and domain', async () => {
      const [first, second] = [await newOrganization(), await newOrganization()];
      await provider.setUp(first.owner, first.id);
      await provider.setUp(second.owner, second.id);
      const { member: owner } = await provider.signIn(first.id, first.email);
      const { member: namesake } = await provider.signIn(second.id, first.email);
      expect([owner.role, namesake.role]).toEqual(['owner', 'member']);
      await second.owner.delete(`${API}/members/${namesake.id}`);
      expect((await provider.signIn(first.id, first.email)).member).toEqual(owner);
    });

    it("ends passwords when required, in that organization alone, but for the operator's link", async () => {
      const { id, owner, email, key } = await newOrganization();
      const other = await newOrganization(email);
      const admin = await browser().accept(await invite(owner, 'admin', 'admin@example.com'));
      const resetPath = `${API}/members/${admin.session.member.id}/reset-link`;
      const reset = (await owner.create(resetPath, {})).url;
      const invitation = await invite(owner, 'member');
      const accept = (link: string) =>
        browser().post(`${API}/links/accept`, { token: tokenOf(link), password: PASSWORD });
      const required = { required: true };
      expect((await provider.setUp(owner, id, required)).body.message).toMatch(/^required can/);
      expect((await provider.setUp(key, id, required)).status).toBe(200);

      expect([await statusOf(owner), await statusOf(admin)]).toEqual([401, 401]);
      const details = { reason: 'sso-required', organizationId: id };
      expect((await browser().signIn(email, PASSWORD, id)).body.details).toEqual(details);
      expect((await browser().signIn(email, 'a wrong password', id)).status).toBe(401);
      expect((await accept(invitation)).body.details).toEqual(details);
      expect((await accept(reset)).status).toBe(410);
      expect(await statusOf(other.owner)).toBe(200);
      expect((await browser().signIn(email)).body.organization.id).toBe(other.id);

      const operator = operatorOf(stack());
      const link = await operator.create(`/admin/v1/organizations/${id}/owner-links`, { email });
      const back = await browser().accept(link.url);
      expect((await back.post(resetPath, {})).body.details).toEqual(details);
      const outsider = { email: 'a@example.org', role: 'member' };
      expect((await back.post(`${API}/invitations`, outsider)).body.message).toMatch(/^email must/);
      // The repair need not open passwords again.
      expect((await provider.setUp(back, id, required)).body).toMatchObject(required);
      expect(await refusalOf(id, email, back)).toBeUndefined();
      const narrowed = await provider.setUp(back, id, { ...required, domains: ['example.org'] });
      expect(narrowed.body.message).toMatch(/^domains must include your own/);
      expect((await provider.setUp(back, id)).body.required).toBe(false);
      expect((await browser().signIn(email, PASSWORD, id)).status).toBe(200);
    });
  });
}
