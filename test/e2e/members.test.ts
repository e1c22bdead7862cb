import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { ApiClient, ASYNC, operatorOf } from '../support/api-client.js';
import { MemberClient, PASSWORD, tokenOf } from '../support/member-client.js';
import { type Stack, startStack } from '../support/stack.js';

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
  const body = { name: 'Team', tier: 'team', ownerEmail };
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
  stack = await startStack({ env: { QGW_TRUST_PROXY: '127.0.0.1' } });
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
