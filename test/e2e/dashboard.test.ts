import type { Page, Route } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ApiClient, newHash, operatorOf } from '../support/api-client.js';
import { codeOf, enrol } from '../support/authenticator-app.js';
import { expectKeyboardReach } from '../support/browser-keyboard.js';
import {
  type Browser,
  DESKTOP,
  expectAccessible,
  expectWholeTables,
  LAPTOP,
  type PageOptions,
  PHONE,
  startBrowser,
} from '../support/browser.js';
import { startHttpsProxy } from '../support/https-proxy.js';
import { CLIENT_SECRET, startIdentityProvider } from '../support/identity-provider.js';
import { MemberClient, PASSWORD } from '../support/member-client.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { createRequest, signer } from '../support/signing-request-rig.js';
import { type Stack, startStack } from '../support/stack.js';
import { ALLOW_RECEIVER, type Receiver, startReceiver } from '../support/webhook-receiver.js';

/** Long and unbroken, to strain every layout that shows a name. */
const LONG = 'Quarterly_statements_for_the_northern_and_southern_regions_2026_final';

let stack: Stack;
let browser: Browser;
let receiver: Receiver;
let key: ApiClient;
let owner: MemberClient;
const ids: Record<string, string> = {};

beforeAll(async () => {
  [stack, receiver] = await Promise.all([startStack({ env: ALLOW_RECEIVER }), startReceiver()]);
  const { url } = stack.apis[0]!;
  browser = await startBrowser(url);
  const organization = await operatorOf(stack).create('/admin/v1/organizations', {
    name: LONG,
    tier: 'platform',
    ownerEmail: 'owner@example.com',
  });
  key = new ApiClient(url, organization.apiKey.secret);
  owner = await new MemberClient(url).accept(organization.ownerInviteUrl);

  await key.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
  await key.create('/v1/templates', { name: LONG, reason: LONG });
  await key.create('/v1/api-keys', { name: LONG });
  ids.webhooks = (await key.create('/v1/webhooks', { url: receiver.url + LONG })).id;
  const document = { name: `${LONG}.pdf`, content: samplePdf().toString('base64') };
  ids.signatures = (await key.post('/v1/signatures', { document })).body.id;
  const batch = await key.post('/v1/signature-batches', { documents: [document] });
  ids.batches = batch.body.id;
  await key.ended(batch.body.signatureIds[0]);
  const recipients = [signer(0, { name: LONG })];
  ids.requests = (await createRequest(key, { name: LONG, documents: [document], recipients })).id;
  await key.create('/v1/signing-request-templates', { signingRequestId: ids.requests });
  await invite(`${LONG.slice(0, 60)}@example.com`);
});

afterAll(async () => {
  receiver?.close();
  await Promise.all([browser?.stop(), stack?.stop()]);
});

async function invite(email: string, role = 'member'): Promise<string> {
  return (await owner.create('/dashboard/api/invitations', { email, role })).url;
}

async function join(email: string, role?: string) {
  return new MemberClient(owner.url).accept(await invite(email, role));
}

async function newOrganization() {
  const email = `${crypto.randomUUID().slice(0, 8)}@example.com`;
  const body = { name: 'Acme', tier: 'team', ownerEmail: email };
  const { id, ownerInviteUrl } = await operatorOf(stack).create('/admin/v1/organizations', body);
  return { id, email, first: await new MemberClient(owner.url).accept(ownerInviteUrl) };
}

function openAs({ cookies, url }: MemberClient, path: string, options?: PageOptions) {
  const jar = [...cookies].map(([name, value]) => ({ name, value, url }));
  return browser.open(`/dashboard${path}`, { ...options, cookies: jar });
}

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
const heading = (page: Page, name: string) =>
  page.getByRole('heading', { name, level: 1 }).waitFor();
const state = (page: Page, name: string) => page.locator(`[data-state=${name}]`).first();
const confirm = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name }).click();

async function signIn(page: Page, email: string, password: string) {
  await field(page, 'Email').fill(email);
  await field(page, 'Password').fill(password);
  await page.keyboard.press('Enter');
}

async function chooseInUserMenu(page: Page, name: string) {
  await page.getByRole('button', { name: 'Account:' }).click();
  await page.getByRole('menuitem', { name }).click();
}

async function chooseFor(page: Page, email: string, name: string) {
  await button(page, `Actions for ${email}`).click();
  await page.getByRole('menuitem', { name }).click();
}

async function expectUsable(page: Page) {
  for (const viewport of [PHONE, DESKTOP]) {
    await page.setViewportSize(viewport);
    await expectAccessible(page);
  }
}

describe('people', () => {
  it('accept an invitation once, change their password, and sign out and in', async () => {
    const link = await invite('new@example.com', 'admin');
    const page = await browser.open(link, { refusals: [400, 401, 410] });
    await field(page, 'Your name').fill('New admin');
    await field(page, 'Password').fill(PASSWORD);
    await expectUsable(page);
    await button(page, 'Join').click();
    await heading(page, 'Overview');
    expect(page.url()).not.toContain('#');

    await chooseInUserMenu(page, 'Change password');
    await field(page, 'Current password').fill('not the current one');
    await field(page, 'New password').fill('another long password');
    await field(page, 'Repeat it').fill('another long password');
    await button(page, 'Change password').click();
    await page.getByText('This is wrong.').waitFor();
    await field(page, 'Current password').fill(PASSWORD);
    await button(page, 'Change password').click();
    await page.getByText('Your password is changed.').waitFor();

    await chooseInUserMenu(page, 'Sign out');
    await heading(page, 'Sign in');
    await page.goto(link);
    await heading(page, 'This link no longer works');
    await page.goto('/dashboard/members');
    await signIn(page, 'new@example.com', PASSWORD);
    await page.getByText('The email address or the password is wrong.').waitFor();
    await expectUsable(page);
    await signIn(page, 'new@example.com', 'another long password');
    await heading(page, 'Members');
  });

  it('invite a member, who may only look until the role changes', async () => {
    const page = await openAs(owner, '/members');
    await button(page, 'Invite').click();
    await field(page, 'Email').fill('invited@example.com');
    await expectUsable(page);
    await confirm(page, 'Create link');
    const link = await page.locator('[data-secret]').innerText();
    await expectUsable(page);
    await confirm(page, 'Done');
    await page.locator('button:focus', { hasText: 'Invite' }).waitFor();

    const theirs = await openAs(await new MemberClient(owner.url).accept(link), '/members');
    await theirs.getByText('(you)').waitFor();
    expect(await theirs.getByRole('main').getByRole('button').count()).toBe(0);
    expect(await theirs.getByRole('link', { name: 'Audit log' }).count()).toBe(0);

    await page.reload();
    await chooseFor(page, 'invited@example.com', 'Change role');
    await page.getByRole('radio', { name: 'Admin' }).check();
    await confirm(page, 'Save');
    await page.getByText('The role is changed.').waitFor();
    await theirs.getByText('Your role is now admin.').waitFor();
    await button(theirs, 'Invite').waitFor();
  });

  it('set a password by a reset link, and are sent to sign-in once removed', async () => {
    const { secret } = await enrol(await join('leaving@example.com'));
    const page = await openAs(owner, '/members');
    await chooseFor(page, 'leaving@example.com', 'Reset password');
    await confirm(page, 'Create link');
    const link = await page.locator('[data-secret]').innerText();
    await confirm(page, 'Done');

    const theirs = await browser.open(link, { refusals: [401, 403] });
    await field(theirs, 'Password').fill('a password of my own');
    await button(theirs, 'Set password').click();
    await field(theirs, 'Code').fill(codeOf(secret, 1));
    await button(theirs, 'Set password').click();
    await heading(theirs, 'Overview');

    await chooseFor(page, 'leaving@example.com', 'Remove');
    await confirm(page, 'Remove');
    await heading(theirs, 'Sign in');
  });

  it('set up a second factor once it is required, and sign in with it', async () => {
    const { email, first } = await newOrganization();
    const page = await openAs(first, '/members', { refusals: [401, 403] });
    await button(page, 'Require it').click();
    await field(page, 'Your password').fill(PASSWORD);
    await confirm(page, 'Require it');
    await heading(page, 'Set up a second factor');
    const secret = (await page.locator('[data-key]').innerText()).replaceAll(' ', '');
    await expectAccessible(page);
    await field(page, 'Code').fill(codeOf(secret));
    await field(page, 'Your password').fill(PASSWORD);
    await button(page, 'Turn on').click();
    const codes = (await page.locator('[data-secret]').innerText()).split('\n');
    expect(codes).toHaveLength(10);
    await confirm(page, 'Done');
    await page.getByText('Required of everyone').waitFor();

    await chooseInUserMenu(page, 'Sign out');
    await signIn(page, email, PASSWORD);
    await field(page, 'Code').fill(codes[0]!);
    expect(await page.getByRole('main').getByRole('alert').count()).toBe(0);
    await page.keyboard.press('Enter');
    await chooseInUserMenu(page, 'Second factor');
    await page.getByText('You have 9 recovery codes left.').waitFor();
  });

  it("see an invitation that has ended, and reset a colleague's second factor", async () => {
    const sender = await join('sender@example.com', 'admin');
    await sender.create('/dashboard/api/invitations', {
      email: 'late@example.com',
      role: 'member',
    });
    await enrol(sender);
    await owner.patch(`/dashboard/api/members/${sender.session.member.id}`, { role: 'member' });
    const page = await openAs(owner, '/members');
    const ended = page.getByText('No longer works. The role of the person who sent it');
    await ended.waitFor();
    await button(page, 'Invite again: late@example.com').click();
    await confirm(page, 'Create link');
    await confirm(page, 'Done');
    await ended.waitFor({ state: 'detached' });

    await chooseFor(page, 'sender@example.com', 'Reset second factor');
    await field(page, 'Your password').fill(PASSWORD);
    await confirm(page, 'Reset');
    await page.getByText('The second factor is removed.').waitFor();
  });

  it('are told of a deleted workspace and of a suspension, and can sign out', async () => {
    const { id, first } = await newOrganization();
    await first.create('/v1/workspaces', { name: 'Other' });
    const page = await openAs(first, '/templates', { refusals: [401, 403, 404] });
    await state(page, 'empty').waitFor();
    await first.delete(`/v1/workspaces/${first.session.workspaces[0].id}`);
    await page.getByRole('link', { name: 'Webhooks' }).click();
    await page.getByText('You were in Default, which no longer exists.').waitFor();
    await button(page, 'Open workspace').click();
    await heading(page, 'Webhooks');

    await operatorOf(stack).patch(`/admin/v1/organizations/${id}`, { suspended: true });
    await page.reload();
    await heading(page, 'This organization is suspended');
    await button(page, 'Sign out').click();
    await heading(page, 'Sign in');
    expect((await first.get('/v1/me')).status).toBe(401);
  });

  it('keep a session behind an HTTPS proxy, until another process removes them', async () => {
    const proxy = await startHttpsProxy(() => api.url);
    const [api, secure] = await Promise.all([
      stack.startApi({ QGW_PUBLIC_URL: proxy.url, QGW_TRUST_PROXY: '127.0.0.1' }),
      startBrowser(proxy.url),
    ]);
    onTestFinished(async () => {
      await Promise.all([secure.stop(), api.kill()]);
      proxy.close();
    });
    const { session } = await join('proxied@example.com', 'admin');
    const page = await secure.open('/dashboard/members', { refusals: [401] });
    await signIn(page, 'proxied@example.com', PASSWORD);
    await button(page, 'Invite').click();
    await field(page, 'Email').fill('by-proxy@example.com');
    await confirm(page, 'Create link');
    expect(await page.locator('[data-secret]').innerText()).toContain(`${proxy.url}/dashboard/`);
    const guarded = { secure: true, httpOnly: true, sameSite: 'Strict' };
    expect(
      (await page.context().cookies()).sort((a, b) => a.name.localeCompare(b.name)),
    ).toMatchObject([
      { name: '__Host-qgw_browser', ...guarded },
      { name: '__Host-qgw_session', ...guarded },
    ]);
    await confirm(page, 'Done');

    await owner.delete(`/dashboard/api/members/${session.member.id}`);
    await heading(page, 'Sign in');
  });

  it('are told why the last owner stays', async () => {
    const page = await openAs(owner, '/members', { refusals: [409] });
    await chooseFor(page, 'owner@example.com', 'Remove');
    await confirm(page, 'Remove');
    await page.getByRole('dialog').getByText('keeps its last owner').waitFor();
  });
});

it('lets an owner set up, test and require single sign-on, and a colleague join by it', async () => {
  const provider = await startIdentityProvider(owner.url);
  onTestFinished(provider.stop);
  const { id, ownerInviteUrl } = await operatorOf(stack).create('/admin/v1/organizations', {
    name: LONG,
    tier: 'team',
    ownerEmail: 'chief@example.com',
  });
  const chief = await new MemberClient(owner.url).accept(ownerInviteUrl);
  const invitee = { email: 'clerk@example.com', role: 'admin' };
  const invitation = await chief.create('/dashboard/api/invitations', invitee);
  const page = await openAs(chief, '/single-sign-on', {
    viewport: PHONE,
    refusals: [400, 401, 403, 404],
    elsewhere: provider.issuer,
  });
  const atProvider = async (account: string) => {
    await field(page, 'Account').fill(account);
    await page.keyboard.press('Enter');
  };
  const save = async (outcome: string | RegExp) => {
    await button(page, 'Save settings').click();
    await page.getByText(outcome).waitFor();
  };

  expect(await field(page, 'Redirect address').inputValue()).toBe(
    `${owner.url}/dashboard/sso/${id}/callback`,
  );
  await field(page, 'Issuer').fill(provider.issuer);
  await field(page, 'Client id').fill(id);
  await field(page, 'Client secret').fill('wrong');
  await field(page, 'Email domains').fill('example.com, example.net');
  await save('This was refused by the provider');
  await field(page, 'Client secret').fill(CLIENT_SECRET);
  await save('Single sign-on is on');
  await field(page, 'Require single sign-on').check();
  await save(/can be on only once you and an owner/);
  await expectAccessible(page);
  await button(page, 'Test the sign-in').click();
  await atProvider('chief@example.com');
  await page.getByText('You are signed in through single sign-on.').waitFor();
  await field(page, 'Require single sign-on').check();
  await save('Single sign-on is required');

  await page.context().clearCookies();
  await page.evaluate('localStorage.clear()');
  await page.goto('/dashboard/members');
  await signIn(page, 'chief@example.com', PASSWORD);
  await page.getByText('Your organization requires single sign-on').waitFor();
  await page.getByRole('link', { name: 'Use single sign-on' }).click();
  await button(page, 'Continue').waitFor();
  await expectAccessible(page);
  await button(page, 'Continue').click();
  await atProvider('stranger@example.org');
  await page.getByText('stranger@example.org is not in a domain').waitFor();

  await page.context().clearCookies();
  await page.goto(invitation.url);
  await button(page, 'Continue').click();
  await atProvider(invitee.email);
  await heading(page, 'Members');
  expect((await (await page.request.get('/dashboard/api/session')).json()).member).toMatchObject(
    invitee,
  );
});

it("asks an owner for approval and a code after a key's provider, in a tab beside the ended page", async () => {
  const provider = await startIdentityProvider(owner.url);
  onTestFinished(provider.stop);
  const { id, email, first } = await newOrganization();
  const { secret } = await enrol(first);
  const admin = await first.create('/v1/api-keys', { name: 'Setup', role: 'admin' });
  const options = { refusals: [400, 401, 403], elsewhere: provider.issuer };
  const page = await openAs(first, '/members', options);
  await button(page, 'Invite').click();
  await field(page, 'Email').fill('typed@example.com');
  await provider.setUp(new ApiClient(owner.url, admin.secret), id, { required: true });
  await confirm(page, 'Create link');

  const [tab] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole('link', { name: 'Use single sign-on' }).click(),
  ]);
  onTestFinished(() => tab.close());
  await button(tab, 'Continue').click();
  await field(tab, 'Account').fill(email);
  await tab.keyboard.press('Enter');
  await tab.getByText(`No owner has approved ${provider.issuer} yet.`).waitFor();
  await field(tab, 'Your Quillgate password').fill(PASSWORD);
  await button(tab, 'Approve and sign in').click();
  await field(tab, 'Code').fill(codeOf(secret, 1));
  await button(tab, 'Approve and sign in').click();
  await heading(tab, 'Overview');

  await page.getByText('Your session has ended').waitFor({ state: 'detached' });
  expect(await field(page, 'Email').inputValue()).toBe('typed@example.com');
});

describe('the shell', () => {
  it('has a skip link, and its navigation in a drawer at 400 px', async () => {
    const page = await openAs(owner, '/members', { viewport: PHONE });
    await heading(page, 'Members');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    await page.locator('main:focus').waitFor();

    await button(page, 'Open navigation').press('Enter');
    const keys = page
      .getByRole('group', { name: 'Developers' })
      .getByRole('link', { name: 'API keys' });
    await keys.waitFor();
    await expectAccessible(page);
    await keys.press('Enter');
    await page.getByRole('dialog').waitFor({ state: 'hidden' });
    await heading(page, 'API keys');
  });

  it('shows the chosen workspace alone, also after a reload', async () => {
    await key.create('/v1/workspaces', { name: 'Second' });
    const page = await openAs(owner, '/templates');
    await page.getByRole('main').getByText(LONG).first().waitFor();
    await field(page, 'Workspace').selectOption({ label: 'Second' });
    await state(page, 'empty').waitFor();
    await page.reload();
    await state(page, 'empty').waitFor();
  });
});

it("follows the queue and the day's count on the overview, with no reload", async () => {
  const page = await openAs(owner, '/');
  const today = page.getByRole('table', { name: 'Signatures per day' }).getByRole('cell').last();
  const before = Number(await today.textContent());
  const { signaturesThisMonth } = (await key.get('/v1/me')).body;
  const meter = (name: string) => page.getByRole('group', { name, exact: true });
  await meter('signatures-month').getByText(`${signaturesThisMonth}, no limit`).waitFor();
  await meter('storage-bytes')
    .getByText(/ of 20 TiB$/)
    .waitFor();
  await meter('credentials')
    .getByText(/^[1-9]\d* of 200,000$/)
    .waitFor();
  await key.signHash();
  await operatorOf(stack).post('/admin/v1/signers/software/pause');
  const documents = [newHash(), newHash(), newHash()].map((hash) => ({ hash }));
  const batch = await key.post('/v1/signature-batches', { documents, priority: 'bulk' });

  await page.getByRole('row', { name: /^bulk software Paused 3 \d+ s$/i }).waitFor();
  await meter('bulk-backlog').getByText('3 of 1,000,000').waitFor();
  await expect.poll(() => today.textContent()).toBe(`${before + 1}`);
  await key.post(`/v1/signature-batches/${batch.body.id}/cancel`);
  await operatorOf(stack).post('/admin/v1/signers/software/resume');
});

const LISTS = [
  '/',
  '/signatures',
  '/batches',
  '/requests',
  '/requests/templates',
  '/branding',
  '/credentials',
  '/templates',
  '/keys',
  '/webhooks',
  '/members',
  '/workspaces',
  '/audit',
  '/try-it',
];
const DETAILS = ['/signatures/:id', '/batches/:id', '/webhooks/:id', '/requests/:id'];
const FORMS = ['/password', '/requests/new', '/no-such-page'];
/** Pages that hold no list, or one that keeps a row. Each with a text that it shows. */
const NEVER_EMPTY: Record<string, string> = {
  '/signatures/:id': LONG,
  '/requests/:id': LONG,
  '/branding': 'Sample agreement',
  '/workspaces': 'Current',
};

const isPageCall = ({ pathname }: URL) => /^\/(v1|dashboard\/api(?!\/session))\//.test(pathname);
const withId = (path: string) => path.replace(':id', ids[path.split('/')[1]!]!);

/** The real answer, with nothing in its lists and counts. */
async function answerEmpty(route: Route) {
  const answer = await (await route.fetch()).json();
  const nothing = { data: [], nextCursor: null, lanes: [], signatures: 0, verifications: 0 };
  await route.fulfill({ json: { ...answer, ...nothing } });
}

async function settled(page: Page) {
  await page.getByRole('heading', { level: 1 }).waitFor();
  await state(page, 'loading').waitFor({ state: 'detached' });
}

describe.each([...LISTS, ...DETAILS, ...FORMS])('the page %s', (path) => {
  it('has a title, passes axe wide and narrow, and is reached by keyboard', async () => {
    const page = await openAs(owner, withId(path), { viewport: PHONE });
    await page.locator('main#main').waitFor();
    await settled(page);
    expect(await page.title()).toMatch(/.+ · Quillgate$/);
    expect(await state(page, 'error').count()).toBe(0);
    await expectUsable(page);
    await expectKeyboardReach(page);
    await page.setViewportSize(LAPTOP);
    await expectWholeTables(page);
  });

  if (FORMS.includes(path)) return;

  it('says when it loads, fails and is empty', async () => {
    let calls = 0;
    let fail!: () => void;
    const failing = new Promise<void>((resolve) => (fail = resolve));
    const page = await openAs(owner, withId(path), {
      viewport: PHONE,
      refusals: [503],
      prepare: (blank) =>
        blank.route(isPageCall, async (route) => {
          calls++;
          await failing;
          await route.fulfill({ status: 503, json: { message: 'Postgres is unreachable.' } });
        }),
    });
    await expect.poll(() => calls, { timeout: 20_000 }).toBeGreaterThan(0);
    await state(page, 'loading').waitFor();

    fail();
    await state(page, 'error').getByText('Postgres is unreachable.').waitFor();
    await expectAccessible(page);

    const realText = NEVER_EMPTY[path];
    await page.route(isPageCall, realText ? (route) => route.continue() : answerEmpty);
    await button(page, 'Try again').first().click();
    // The test above has put the real content before axe.
    if (realText) await page.getByRole('main').getByText(realText).first().waitFor();
    else {
      await state(page, 'empty').waitFor();
      await expectAccessible(page);
    }
    await page.unrouteAll({ behavior: 'ignoreErrors' });
  });
});
