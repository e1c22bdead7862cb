import { execFile } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { EVENT_TYPES } from '#events';
import { ApiClient, ASYNC, operatorOf } from '../support/api-client.js';
import {
  type Browser,
  expectAccessible,
  type PageOptions,
  PHONE,
  startBrowser,
} from '../support/browser.js';
import { type CscStandIn, startCscStandIn } from '../support/csc-stand-in.js';
import { expireNow } from '../support/expire-now.js';
import { MemberClient, PASSWORD } from '../support/member-client.js';
import {
  certify,
  createAuthorities,
  generateKey,
  createTestIdentity,
  openssl,
  type TestIdentity,
} from '../support/openssl-pki.js';
import { TimestampStandIn } from '../support/openssl-tsa.js';
import { expectSoundSignature, qpdfRewrite } from '../support/pdf-validators.js';
import { textLines } from '../support/rendered-page.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { createSoftHsm, type SoftHsm } from '../support/softhsm.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { qcStatements, signedList, signerHash } from '../support/trusted-list.js';
import { ALLOW_RECEIVER, startReceiver, verified } from '../support/webhook-receiver.js';

const MARKUP = '<img src=x onerror=alert(1)>';

let stack: Stack;
let browser: Browser;
let provider: CscStandIn;
let authority: TimestampStandIn;
let hsm: SoftHsm;
let url: string;
let organizationId: string;
let admin: ApiClient;
let owner: MemberClient;
let member: MemberClient;
let sandbox: any;
let listSigner: TestIdentity;

beforeAll(async () => {
  [provider, authority, hsm] = await Promise.all([
    startCscStandIn(),
    TimestampStandIn.start(),
    createSoftHsm(),
  ]);
  const signers = [
    { name: 'remote', kind: 'csc', url: provider.url, capacity: 1 },
    { ...hsm.signer, pin: hsm.pin },
  ];
  listSigner = await createTestIdentity({ keyType: 'ec' });
  const QGW_TRUSTED_LISTS = JSON.stringify([{ name: 'eu', signers: [signerHash(listSigner)] }]);
  stack = await startStack({
    env: {
      ...ALLOW_RECEIVER,
      ...hsm.env,
      QGW_TSA_URL: authority.url,
      QGW_SIGNERS: JSON.stringify(signers),
      QGW_TRUSTED_LISTS,
    },
  });
  url = stack.apis[0]!.url;
  browser = await startBrowser(url);
  const organization = await operatorOf(stack).create('/admin/v1/organizations', {
    name: 'Example',
    tier: 'platform',
    ownerEmail: 'owner@example.com',
  });
  organizationId = organization.id;
  admin = new ApiClient(url, organization.apiKey.secret);
  owner = await new MemberClient(url).accept(organization.ownerInviteUrl);
  member = await new MemberClient(url).accept(await invite('member'));
  sandbox = await admin.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
});

afterAll(async () => {
  await Promise.all([browser?.stop(), stack?.stop(), provider?.close(), authority?.stop()]);
  await hsm?.remove();
});

async function invite(role: string): Promise<string> {
  const email = `${role}@example.com`;
  return (await owner.create('/dashboard/api/invitations', { email, role })).url;
}

function open(path: string, options: PageOptions = {}, as = owner) {
  const cookies = [...as.cookies].map(([name, value]) => ({ name, value, url }));
  return browser.open(`/dashboard${path}`, { cookies, ...options });
}

async function pauseSigner() {
  const resume = async () =>
    void (await operatorOf(stack).post('/admin/v1/signers/software/resume'));
  onTestFinished(resume);
  await operatorOf(stack).post('/admin/v1/signers/software/pause');
  return resume;
}

type Scope = Page | Locator;
const button = (scope: Scope, name: string) => scope.getByRole('button', { name, exact: true });
const field = (scope: Scope, label: string) => scope.getByLabel(label, { exact: true });
const row = (page: Page, hasText: string) => page.getByRole('row').filter({ hasText });
const sees = (scope: Scope, text: string | RegExp) => scope.getByText(text).first().waitFor();
const read = async (path: string) => (await admin.get(path)).body;
const pdf = (name: string, reference?: string) => ({
  name,
  reference,
  content: samplePdf().toString('base64'),
});

async function choose(page: Page, scope: Scope, action: string) {
  await scope.getByRole('button', { name: /^Actions for/ }).click();
  await page.getByRole('menuitem', { name: action, exact: true }).click();
}

/** Submits the open dialog, and waits until it has closed. */
async function confirm(page: Page, label: string) {
  const submit = button(page.getByRole('dialog'), label);
  await submit.click();
  await submit.waitFor({ state: 'detached' });
}

async function takeSecret(page: Page) {
  const secret = await page.locator('[data-secret]').innerText();
  await confirm(page, 'Done');
  return secret;
}

async function pick(page: Page, picker: Locator, name: string, buffer: Buffer) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), picker.press('Enter')]);
  await chooser.setFiles({ name, buffer, mimeType: 'application/octet-stream' });
}

async function drop(page: Page, zone: Locator, name: string, bytes: Buffer) {
  const dataTransfer = await page.evaluateHandle(`{
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array([${bytes.join()}])], ${JSON.stringify(name)}));
    transfer;
  }`);
  await zone.dispatchEvent('drop', { dataTransfer });
}

async function download(page: Page, trigger = button(page, 'Download')) {
  const [saved] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  return { name: saved.suggestedFilename(), bytes: await readFile(await saved.path()) };
}

/** The service acts on the next POST to `path`, but its answer never arrives. */
async function loseAnswer(page: Page, path: string) {
  await page.evaluate(`{
    const real = fetch;
    window.fetch = async (url, init) => {
      const response = await real(url, init);
      if (init.method !== 'POST' || url.pathname !== '${path}') return response;
      window.fetch = real;
      throw new TypeError('Failed to fetch');
    };
  }`);
}

describe('API keys', () => {
  it('lets an invited admin make a key and switch it to bulk, which the API follows', async () => {
    const page = await browser.open(await invite('admin'));
    await field(page, 'Your name').fill('Admin');
    await field(page, 'Password').fill(PASSWORD);
    await button(page, 'Join').click();
    await page.getByRole('link', { name: 'API keys' }).click();
    await button(page, 'Create key').click();
    await field(page, 'Name').fill('Nightly invoices');
    await confirm(page, 'Create');
    const key = new ApiClient(url, await takeSecret(page));
    expect(await page.content()).not.toContain(key.secret);
    expect(await key.signHash()).toMatchObject({ status: 200, body: { priority: 'interactive' } });

    await button(row(page, 'Nightly invoices'), 'Change delivery').click();
    await field(page, 'Bulk').check();
    const time = field(page, 'Time in the queue');
    expect(await time.getAttribute('placeholder')).toBe('Default: 24 hours');
    await field(page, 'Unit').selectOption('hours');
    await time.fill('25');
    await button(page, 'Save').click();
    await sees(page, 'Give at least 1 minute and at most 24 hours.');
    await expectAccessible(page);
    await time.fill('24');
    await field(page, 'Always asynchronous').check();
    await confirm(page, 'Save');

    await sees(row(page, 'Nightly invoices'), 'Up to 24 h in the queue');
    await expect
      .poll(async () => (await key.get('/v1/me')).body.apiKey, { timeout: 3000 })
      .toMatchObject({ priority: 'bulk', asyncDefault: true, expiresSecondsDefault: 86_400 });
    const { status, body } = await key.signHash();
    expect([status, body.priority]).toEqual([202, 'bulk']);
    expect(Date.parse(body.expiresAt) - Date.parse(body.createdAt)).toBe(86_400_000);
  });

  it('has the server refuse a member that change, whatever the page offers', async () => {
    const { id } = await admin.create('/v1/api-keys', { name: 'Guarded' });
    const page = await open('/keys', { refusals: [403] }, member);
    await row(page, 'Guarded').waitFor();
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);

    const claimed = { ...member.session, member: { ...member.session.member, role: 'admin' } };
    await page.route('**/dashboard/api/session', (route) => route.fulfill({ json: claimed }));
    await page.reload();
    await button(row(page, 'Guarded'), 'Change delivery').click();
    await field(page, 'Bulk').check();
    await button(page, 'Save').click();
    await sees(page.getByRole('dialog'), 'This needs the role owner or admin.');
    expect((await read(`/v1/api-keys/${id}`)).priority).toBe('interactive');
  });

  it('shows markup in a name as text, in the list, its dialogs and the audit log', async () => {
    const page = await open('/keys');
    await button(page, 'Create key').click();
    await field(page, 'Name').fill(MARKUP);
    await confirm(page, 'Create');
    await sees(page.getByRole('dialog'), MARKUP);
    await takeSecret(page);
    await row(page, MARKUP).waitFor();
    expect(await page.locator('img[src=x]').count()).toBe(0);

    await page.getByRole('link', { name: 'Audit log' }).click();
    await field(page, 'Action').selectOption({ label: 'API key created' });
    await row(page, 'added the credential').first().waitFor({ state: 'detached' });
    await sees(row(page, MARKUP), 'owner@example.com');
    expect(await page.locator('img[src=x]').count()).toBe(0);
  });

  it('tells roots of one subject apart, and searches and exports the audit log', async () => {
    const key = await generateKey('ec');
    const twins = await Promise.all(
      [1, 2].map(
        async () =>
          (await certify({ key, subject: '/O=Acme/CN=Twin Root', extensions: '', days: 99 }))
            .certificate,
      ),
    );
    await admin.patch('/v1/settings', { addTrustedRoots: twins });
    const page = await open('/workspaces');
    for (const pem of twins) await row(page, new X509Certificate(pem).fingerprint256).waitFor();
    await admin.patch('/v1/settings', { removeTrustedRoots: twins });
    await page.getByRole('link', { name: 'Audit log' }).click();
    await row(page, 'stopped trusting the roots').waitFor();
    await field(page, 'Who').selectOption({ label: 'Operator' });
    await row(page, 'stopped trusting the roots').waitFor({ state: 'detached' });
    await row(page, 'The operator created the organization').waitFor();
    await field(page, 'To').fill('2020-01-31');
    await sees(page, 'Nothing matches');

    await button(page, 'Export').click();
    await sees(page.getByRole('dialog'), (await read('/v1/audit-events/key')).fingerprint);
    await expectAccessible(page);
    const saved = async (label: string) => {
      const [file] = await Promise.all([
        page.waitForEvent('download'),
        button(page, label).click(),
      ]);
      return readFile(await file.path(), 'utf8');
    };
    const { hash } = JSON.parse(await saved('1. Download the head'));
    expect(await saved('2. Download the log')).toContain(`"hash":"${hash}"}\n`);
  });

  it('regenerates a key by keyboard, expires its old secret, and deletes it with what waits', async () => {
    const old = await admin.withNewKey({ name: 'Leaked' });
    const page = await open('/keys');
    const menu = button(page, 'Actions for Leaked');
    const focused = (what: Locator) => what.and(page.locator(':focus')).waitFor();
    await menu.press('Enter');
    await focused(page.getByRole('menu').or(page.getByRole('menuitem')));
    await page.getByRole('menuitem', { name: 'Regenerate' }).press('Enter');
    await focused(page.getByRole('dialog').getByRole('button'));
    await button(page, 'Regenerate').press('Enter');
    const renewed = new ApiClient(url, await takeSecret(page));
    await focused(menu);
    expect((await old.get('/v1/me')).status).toBe(200);

    await choose(page, row(page, 'Leaked'), 'Expire the old secret');
    await confirm(page, 'Expire');
    await expect.poll(async () => (await old.get('/v1/me')).status, { timeout: 3000 }).toBe(401);

    await pauseSigner();
    const waiting = (await renewed.signHash({}, ASYNC)).body;
    await choose(page, row(page, 'Leaked'), 'Delete');
    await field(page, 'Also cancel its waiting signatures').check();
    await confirm(page, 'Delete');
    expect((await admin.ended(waiting.id)).error.name).toBe('CANCELLED');
    expect((await renewed.get('/v1/me')).status).toBe(401);
  });
});

describe('Try it', () => {
  it('extends a dropped PDF, and lists that as an extension', async () => {
    const signed = await admin.download((await admin.sign()).body.id);
    const page = await open('/try-it', { refusals: [422] });
    const panel = page.getByRole('region', { name: 'Extend a signed file' });
    const extend = async (file: Buffer) => {
      await drop(page, panel.getByRole('button', { name: /Drop/ }), 'archive.pdf', file);
      await button(panel, 'Extend').click();
    };
    await field(panel, 'Raise to').selectOption('T');
    await extend(samplePdf());
    await sees(panel, 'The file cannot be extended');
    await extend(signed);
    const { name, bytes } = await download(page);
    expect(name).toBe('archive-extended.pdf');
    expect(bytes.subarray(signed.length).includes('/DocTimeStamp')).toBe(true);
    await sees(panel, `signature=${url}/v1/signatures/`);
    await page.getByRole('link', { name: 'Signatures', exact: true }).click();
    await sees(row(page, 'archive.pdf'), /^Extended$/);
  });

  it('signs a dropped PDF, following its 202 up, and shows its verification', async () => {
    const input = samplePdf();
    const resume = await pauseSigner();
    const page = await open('/try-it');
    await drop(
      page,
      page.getByRole('button', { name: 'Drop a file to sign' }),
      'contract.pdf',
      input,
    );
    await button(page, 'Sign').click();
    await sees(page, 'The signer is paused');
    await resume();
    const signed = await download(page);
    expect(signed.name).toBe('contract-signed.pdf');
    await expectSoundSignature(input, signed.bytes);

    const panel = page.getByRole('region', { name: 'Verify a PDF' });
    const zone = panel.getByRole('button', { name: /Drop/ });
    await drop(page, zone, signed.name, signed.bytes);
    await sees(panel, /^Not confirmed$/);
    await admin.patch('/v1/settings', { trustedRoots: [sandbox.certificates.at(-1)] });
    await drop(page, zone, signed.name, signed.bytes);
    await sees(panel, /^Valid$/);
    await panel.getByText('Certificates and technical details').click();
    await sees(panel, sandbox.subject);
    const appearance = { x: 70, y: 105, width: 100, height: 25, text: '90,000' };
    const { body } = await admin.sign(signed.bytes, { appearance });
    await drop(page, zone, signed.name, await admin.download(body.id));
    await sees(panel, /^Page 1: \d+ by \d+ points/);
    await sees(panel, /^Do not rely on this document yet: signature 1 of 2 .* hides a part/);
    const first = panel.getByRole('region', { name: 'Signature 1 of 2' });
    const earlier = await download(page, button(first, 'Download the PDF as it was then'));
    expect(earlier.bytes.equals(signed.bytes)).toBe(true);
    const report = await download(page, button(panel, 'Download the report'));
    expect(report.name).toBe('contract-signed-report.pdf');
    expect(textLines(report.bytes)).toContain('Signature 1 of 2: Not confirmed');
    await page.setViewportSize(PHONE);
    await expectAccessible(page);

    const enveloped = await admin.sign(await admin.download(body.id), {
      format: 'cades',
      packaging: 'enveloping',
    });
    await drop(page, zone, 'contract.pdf.p7m', await admin.download(enveloped.body.id));
    const inside = panel.getByRole('region', { name: 'Signature 1 of 3' });
    const enclosed = await download(page, button(inside, 'Download the PDF as it was then'));
    expect(enclosed.bytes.equals(signed.bytes)).toBe(true);
  });

  it('signs several files as one container, and gives each back', async () => {
    const page = await open('/try-it');
    const chooser = page.waitForEvent('filechooser');
    await page.getByRole('button', { name: 'Drop a file to sign' }).click();
    const fileOf = (name: string) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(name) });
    await (await chooser).setFiles(['a.txt', 'b.txt'].map(fileOf));
    await sees(page, 'a.txt and 1 more');
    await button(page, 'Sign').click();
    const signed = await download(page);
    expect(signed.name).toBe('a.txt.asice');

    await drop(
      page,
      page.getByRole('button', { name: 'Drop a signed file to verify' }),
      signed.name,
      signed.bytes,
    );
    const saving = page.waitForEvent('download');
    await button(page, 'Download b.txt').click();
    expect((await saving).suggestedFilename()).toBe('b.txt');
  });

  it('asks for a password and a one-time code when they are needed', async () => {
    const { id } = await admin.create('/v1/credentials', {
      kind: 'sandbox',
      keyType: 'ec',
      otp: true,
    });
    const input = await qpdfRewrite(samplePdf(), [
      '--encrypt',
      'open-sesame',
      'owner',
      '256',
      '--',
    ]);
    const page = await open('/try-it', { refusals: [422] });
    await pick(
      page,
      page.getByRole('button', { name: 'Drop a file to sign' }),
      'locked.pdf',
      input,
    );
    await button(page, 'Sign').click();
    await field(page, "The PDF's password").fill('open-sesame');
    await field(page, 'Credential').selectOption(id);
    await button(page, 'Send a code').click();
    const code = /\d+/.exec(await page.getByText("The sandbox's code is").innerText())![0];
    await field(page, 'One-time code').fill(code);
    expect(await page.locator('pre').first().innerText()).not.toMatch(
      RegExp(`open-sesame|=${code}`),
    );
    await button(page, 'Sign').click();
    const signed = await download(page);
    await expectSoundSignature(input, signed.bytes, 'open-sesame');

    const panel = page.getByRole('region', { name: 'Verify a PDF' });
    await drop(page, panel.getByRole('button', { name: /Drop/ }), signed.name, signed.bytes);
    await field(panel, "The PDF's password").fill('open-sesame');
    await button(panel, 'Verify').click();
    await sees(panel, /^Nothing in what it covers/);
  });

  it("gives a curl line that works in a shell, whatever the file's name and the reason", async () => {
    const [name, reason, input] = [
      `it's $(echo a);b,"c".pdf`,
      `@it's \`echo\` $HOME;type=x`,
      samplePdf(),
    ];
    const page = await open('/try-it');
    await drop(page, page.getByRole('button', { name: 'Drop a file to sign' }), name, input);
    await field(page, 'Reason').fill(reason);
    const line = await page.locator('pre').first().innerText();
    expect(line).toContain(`curl -sS ${url}/v1/signatures`);

    const folder = await temporaryFolder();
    const cwd = folder.path;
    onTestFinished(() => folder.remove());
    await writeFile(join(cwd, name), input);
    const env = { PATH: process.env.PATH, KEY: admin.secret };
    await promisify(execFile)('sh', ['-c', line], { cwd, env });
    const document = { content: await readFile(join(cwd, `signed-${name}`), 'base64') };
    expect((await admin.post('/v1/verifications', { document })).body.signatures).toMatchObject([
      { reason },
    ]);
  });
});

describe('slips', () => {
  const count = async (path: string) => (await read(`${path}?limit=100`)).data.length;

  it('sign and verify once, and leave no result beside other input', async () => {
    const counts = () => Promise.all(['/v1/signatures', '/v1/verifications'].map(count));
    const before = await counts();
    const page = await open('/try-it');
    const zones = page.getByRole('button', { name: /Drop/ });
    await drop(page, zones.filter({ hasText: 'to sign' }), 'once.pdf', samplePdf());
    await loseAnswer(page, '/v1/signatures');
    await button(page, 'Sign').click();
    await sees(page, 'could not be reached');
    await button(page, 'Sign').dblclick();
    const signed = await download(page);
    expect(await button(page, 'Sign').isDisabled()).toBe(true);
    await loseAnswer(page, '/v1/verifications');
    await drop(page, zones.filter({ hasText: 'to verify' }), signed.name, signed.bytes);
    await button(page, 'Try again').click();
    await button(page, 'Download the report').waitFor();
    expect(await counts()).toEqual(before.map((each) => each + 1));

    await field(page, 'Reason').fill('Another');
    expect(await button(page, 'Download').count()).toBe(0);
    await field(page, 'Reason').fill('');
    await button(page, 'Download').waitFor();
    const dataTransfer = await page.evaluateHandle(`{
      const transfer = new DataTransfer();
      transfer.items.add(new File([new ArrayBuffer(2 ** 28 + 1)], 'huge.pdf'));
      transfer;
    }`);
    for (const zone of await zones.all()) await zone.dispatchEvent('drop', { dataTransfer });
    await page.getByText('huge.pdf is larger').nth(2).waitFor();
    expect(await page.getByRole('button', { name: /^Download/ }).count()).toBe(0);
  });

  it('start an action once, even if it is over before the second click', async () => {
    const { id } = await admin.create('/v1/credentials', {
      kind: 'sandbox',
      keyType: 'ec',
      otp: true,
    });
    const page = await open('/try-it');
    let codes = 0;
    await page.route('**/otp', (route) => (codes++, route.continue()));
    await field(page, 'Credential').selectOption(id);
    await button(page, 'Send a code').click();
    await sees(page, "The sandbox's code is");
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await button(page, 'Send a code').and(page.locator(':enabled')).waitFor();
    expect(codes).toBe(1);
  });

  it('lose no secret, and make no key with a blank or taken name', async () => {
    await admin.create('/v1/api-keys', { name: 'Taken name' });
    const page = await open('/templates');
    await page.getByRole('link', { name: 'API keys' }).click();
    await button(page, 'Create key').click();
    const save = async (name: string) => {
      await field(page, 'Name').fill(name);
      await page.keyboard.press('Enter');
    };
    await save('  ');
    await sees(page, 'This must not be blank.');
    await save(' taken  NAME');
    await sees(page, 'This is already the name of another key.');

    let release!: () => void;
    const held = new Promise<void>((resolve) => (release = resolve));
    await page.route('**/v1/api-keys', (route) => held.then(() => route.continue()));
    const tryToLeave = async () => {
      for (const key of ['Enter', 'Escape', 'Enter']) await page.keyboard.press(key);
      await page.mouse.click(5, 5);
      await page.evaluate('history.back()');
    };
    await save('Kept');
    await button(page, 'Cancel').and(page.locator(':disabled')).waitFor();
    await tryToLeave();
    release();
    await page.locator('button:focus', { hasText: 'Copy' }).waitFor();
    await tryToLeave();
    const key = new ApiClient(url, await takeSecret(page));
    expect((await key.get('/v1/me')).body.apiKey.name).toBe('Kept');
    await row(page, 'Kept').waitFor();
    expect(await row(page, 'Kept').count()).toBe(1);
  });

  it('save the number meant, also after signing in again here or in another tab', async () => {
    const own = new MemberClient(url);
    await own.signIn('owner@example.com');
    const page = await open('/templates', { refusals: [401] }, own);
    const signIn = async (tab: Page) => {
      await field(tab, 'Email').fill('owner@example.com');
      await field(tab, 'Password').fill(PASSWORD);
      await tab.keyboard.press('Enter');
    };
    await button(page, 'Create template').click();
    await field(page, 'Name').fill('Typed');
    await field(page, 'Seconds in the queue').pressSequentially('600.5');
    await page.keyboard.press('Enter');
    await sees(page, 'Give a whole number.');
    await field(page, 'Seconds in the queue').clear();
    await field(page, 'Seconds in the queue').pressSequentially('60,000');
    await field(page, 'Show the signature on the page').check();
    await field(page, 'From left').fill('1,5');

    // The page checks its session every few seconds, and may have covered the button already.
    const save = () => page.locator('button', { hasText: /^Save$/ }).dispatchEvent('click');
    await own.delete('/dashboard/api/session');
    await save();
    await sees(page, 'Your session has ended');
    await page.keyboard.press('Escape');
    await page.keyboard.press('Tab');
    await field(page, 'Password').and(page.locator(':focus')).waitFor();
    await expectAccessible(page);
    await signIn(page);
    await button(page, 'Save').waitFor();

    await page.context().clearCookies();
    await save();
    const opening = page.context().waitForEvent('page');
    await page.getByRole('link', { name: 'sign in from another tab' }).click();
    const tab = await opening;
    await signIn(tab);
    await button(page, 'Save').waitFor();
    await tab.close();
    await confirm(page, 'Save');
    const [saved] = (await read('/v1/templates')).data;
    await admin.delete(`/v1/templates/${saved.id}`);
    expect(saved).toMatchObject({
      name: 'Typed',
      expiresInSeconds: 60_000,
      appearance: { x: 1.5 },
    });
  });
});

describe('signatures', () => {
  it('keeps its filters in the address, explains a failure, and downloads and erases', async () => {
    const { id } = (await admin.post('/v1/signatures', { document: pdf('lease.pdf', 'L 1&2') }))
      .body;
    await admin.post('/v1/signatures', { document: { name: 'notes.txt', content: btoa('Text') } });
    const page = await open('/signatures');
    await field(page, 'Status').selectOption('Failed');
    await page.reload();
    await row(page, 'notes.txt').waitFor();
    expect(await row(page, 'lease.pdf').count()).toBe(0);
    await page.getByRole('link', { name: 'notes.txt' }).click();
    await sees(page, 'sign this file with the format cades');

    await page.goBack();
    await button(page, 'Clear').click();
    await field(page, 'To').fill('2020-01-01');
    await sees(page, 'Nothing matches');
    await button(page, 'Clear').click();
    await field(page, 'Metadata').fill('order=none');
    await page.keyboard.press('Enter');
    await sees(page, 'Nothing matches');
    await button(page, 'Clear').click();
    await field(page, 'Reference or id').fill('L 1&');
    await page.keyboard.press('Enter');
    await expect.poll(() => page.getByRole('row').count(), { timeout: 5000 }).toBe(2);
    await page.getByRole('link', { name: 'lease.pdf' }).click();
    expect((await download(page)).bytes).toEqual(await admin.download(id));
    await button(page, 'Erase content').click();
    await confirm(page, 'Erase for good');
    await page.reload();
    await page.getByText('Its content has been erased.').waitFor();
    await sees(
      page,
      `Content erased by ${(await owner.get('/dashboard/api/session')).body.member.name}`,
    );
    expect((await admin.get(`/v1/signatures/${id}/content`)).status).toBe(410);

    const repeat = () => admin.post('/v1/signatures', { document: pdf('lease.pdf', 'L 1&2') });
    expect((await repeat()).status).toBe(410);
    await button(page, 'Free its reference').click();
    await confirm(page, 'Free the reference');
    await sees(page, 'Reference freed by');
    await page.goto(`/dashboard/signatures/${(await repeat()).body.id}`);
    await button(page, 'Erase content').click();
    await page.getByLabel('Also free its reference').check();
    await confirm(page, 'Erase for good');
    expect((await repeat()).status).toBe(200);
  });

  it('says why one waits, cancels it and a batch, and refreshes progress', async () => {
    const resume = await pauseSigner();
    const send = async (...documents: object[]) =>
      (await admin.post('/v1/signature-batches', { documents })).body;
    const [kept, dropped] = [await send(pdf('a.pdf'), pdf('b.pdf')), await send(pdf('c.pdf'))];
    const page = await open(`/batches/${dropped.id}`);
    await button(page, 'Cancel batch').click();
    await confirm(page, 'Cancel the batch');
    await sees(page, '1 signature was cancelled.');
    await sees(row(page, 'c.pdf'), 'Cancelled');
    expect(await button(page, 'Retry expired').count()).toBe(0);

    await page.goto(`/dashboard/signatures/${kept.signatureIds[1]}`);
    await sees(page, 'The signer is paused');
    await sees(page, '1 of your signatures is ahead of it.');
    await button(page, 'Cancel signature').click();
    await confirm(page, 'Cancel the signature');
    await sees(page, 'It was cancelled');
    await sees(page, 'Cancelled by');

    await page.getByRole('link', { name: 'Signatures' }).first().click();
    await field(page, 'Status').selectOption('Cancelled');
    await row(page, 'a.pdf').waitFor({ state: 'detached' });
    await row(page, 'b.pdf').waitFor();
    await field(page, 'Status').selectOption('Failed');
    await row(page, 'b.pdf').waitFor({ state: 'detached' });

    await page.getByRole('link', { name: 'Batches' }).click();
    await sees(row(page, kept.id), '0 of 2 signed, 1 cancelled, 1 waiting');
    await row(page, kept.id).getByRole('link').click();
    await button(page, 'Cancel batch').click();
    await resume();
    await sees(page, '1 of 2 signed, 1 cancelled');
    await button(page, 'Cancel the batch').click();
    await sees(
      page.getByRole('dialog'),
      'Nothing was cancelled, because the batch has already ended',
    );
  });

  it('retries an expired one and its batch, and shows the certificate that signed', async () => {
    const resume = await pauseSigner();
    const documents = [pdf('late.pdf'), pdf('later.pdf')];
    const { id, signatureIds } = (await admin.post('/v1/signature-batches', { documents })).body;
    await expireNow(stack, signatureIds);
    await resume();
    const page = await open(`/signatures/${signatureIds[0]}`);
    await button(page, 'Retry signature').click();
    await expectAccessible(page);
    await confirm(page, 'Retry');
    const { retryId } = await read(`/v1/signatures/${signatureIds[0]}`);
    await sees(page, (await admin.ended(retryId)).certificate.sha256);

    await page.goto(`/dashboard/batches/${id}`);
    await sees(page, '0 of 2 signed, 2 expired');
    const listed = async (failure: string) =>
      (await read(`/v1/signatures?batchId=${id}&failure=${failure}`)).data.length;
    expect([await listed('expired'), await listed('other')]).toEqual([2, 0]);
    await button(page, 'Retry expired').click();
    await confirm(page, 'Retry');
    await sees(page, '2 of 2 signed');
    const saved = page.waitForEvent('download');
    await button(page, 'Download ZIP').click();
    expect((await saved).suggestedFilename()).toMatch(/^batch_\w+\.zip$/);
  });

  it("follows a link into another of the organization's workspaces, and no further", async () => {
    const branch = await admin.create('/v1/workspaces', { name: 'Branch' });
    onTestFinished(async () => void (await admin.delete(`/v1/workspaces/${branch.id}`)));
    const key = new ApiClient(url, branch.apiKey.secret);
    const receiver = await startReceiver(200);
    onTestFinished(() => receiver.close());
    const webhook = await key.create('/v1/webhooks', { url: receiver.url, enabled: false });
    const batch = (await admin.post('/v1/signature-batches', { documents: [pdf('home.pdf')] }))
      .body;

    const page = await open(`/webhooks/${webhook.id}`, { refusals: [404] }, member);
    await sees(page, 'You are now in Branch');
    await sees(page, 'This endpoint gets no events');
    await page.goto(`/dashboard/signatures/${batch.signatureIds[0]}`);
    await page.getByRole('heading', { name: 'home.pdf' }).waitFor();
    await field(page, 'Workspace').selectOption('Branch');
    await sees(page, 'No signatures yet');
    await page.goto(`/dashboard/batches/${batch.id}`);
    await row(page, 'home.pdf').waitFor();
    await page.goto('/dashboard/signatures/sig_none');
    await sees(page, 'There is no such signature.');

    expect((await admin.get(`/v1/webhooks/${webhook.id}`)).status).toBe(404);
    const other = await operatorOf(stack).create('/admin/v1/organizations', {
      name: 'Other',
      tier: 'platform',
      ownerEmail: 'other@example.com',
    });
    const stranger = await new MemberClient(url).accept(other.ownerInviteUrl);
    await admin.ended(batch.signatureIds[0]);
    await admin.delete(`/v1/signatures/${batch.signatureIds[0]}`);
    const path = `/dashboard/api/resources/${batch.signatureIds[0]}`;
    expect((await stranger.get(`${path}/workspace`)).status).toBe(404);
    expect((await stranger.get(`${path}/deeds`)).body.data).toEqual([]);
    expect((await member.get(`${path}/deeds`)).body.data).toMatchObject([
      { action: 'signature.erased', actor: { type: 'apiKey' } },
    ]);
  });
});

describe('webhooks', () => {
  it('adds, tests, retries, enables again, rotates, changes and deletes an endpoint', async () => {
    const receiver = await startReceiver(410);
    onTestFinished(() => receiver.close());
    const page = await open('/webhooks');
    await button(page, 'Add endpoint').click();
    await field(page, 'URL').fill(receiver.url);
    await confirm(page, 'Add');
    const secret = await takeSecret(page);
    await button(page, 'Add endpoint').click();
    await field(page, 'URL').fill(receiver.url);
    await button(page, 'Add').click();
    await sees(page, 'This is already the URL of another endpoint.');
    await confirm(page, 'Cancel');
    await page.getByRole('link', { name: receiver.url }).click();
    await button(page, 'Send a test').click();
    expect(verified((await receiver.got(1))[0]!, secret).type).toBe('webhook.test');

    await sees(page, 'your server answered 410 Gone');
    await button(page, 'Enable again').click();
    await sees(page, /^Enabled$/);
    await choose(page, page, 'Rotate the secret');
    await confirm(page, 'Rotate');
    const rotated = await takeSecret(page);
    receiver.answer = 200;
    await button(page, 'Retry').click();
    expect(verified((await receiver.got(2))[1]!, rotated).type).toBe('webhook.test');
    await button(page, 'Attempts (2)').click();
    expect(await page.getByRole('dialog').innerText()).toMatch(/Answered 200.*Answered 410/s);
    await page.keyboard.press('Escape');

    await choose(page, page, 'Disable');
    await sees(page.getByRole('dialog'), 'fails unsent when its next attempt is due');
    await confirm(page, 'Cancel');

    await choose(page, page, 'Change');
    await field(page, 'signature.completed').uncheck();
    await confirm(page, 'Save');
    expect((await read('/v1/webhooks')).data[0].events).toHaveLength(EVENT_TYPES.length - 1);
    await choose(page, page, 'Delete');
    await confirm(page, 'Delete');
    await sees(page, 'No endpoints yet');

    receiver.answer = 410;
    await admin.signHash({ callback: { url: receiver.url } });
    await receiver.got(3);
    await page.reload();
    await sees(row(page, 'signature.completed'), 'Answered 410');
    receiver.answer = 200;
    await button(page, 'Retry').click();
    await sees(row(page, 'signature.completed'), 'Delivered');
  });
});

describe('what a workspace signs with', () => {
  it('adds each kind of credential, and renews, prefers and deletes one', async () => {
    const [first, renewal, seal] = await Promise.all([
      createTestIdentity({ keyType: 'ec', commonName: 'Sales, North', days: 20 }),
      createTestIdentity({ keyType: 'ec', commonName: 'Sales, renewed' }),
      createTestIdentity({ keyType: 'ec', commonName: 'Company seal' }),
    ]);
    onTestFinished(
      async () => void (await admin.patch('/v1/settings', { defaultCredentialId: sandbox.id })),
    );
    const page = await open('/credentials', { refusals: [422] });
    const begin = async (kind: string) => {
      await button(page, 'Add credential').click();
      await field(page, 'Kind').selectOption(kind);
    };

    await begin('pkcs12');
    await pick(page, field(page, 'File'), 'sales.p12', await first.pkcs12('secret'));
    await button(page, 'Add').click();
    await sees(page.getByRole('dialog').getByRole('alert'), /password/);
    await field(page, 'Password').fill('secret');
    await loseAnswer(page, '/v1/credentials');
    await button(page, 'Add').click();
    await sees(page.getByRole('dialog').getByRole('alert'), /could not be reached/);
    await confirm(page, 'Add');
    await sees(row(page, 'Sales, North'), '20 days left');
    expect(await row(page, 'Sales, North').count()).toBe(1);

    await begin('pem');
    await field(page, 'Private key').fill(seal.privateKeyPem);
    await pick(
      page,
      button(page, 'Read from a file: Certificates'),
      'chain.pem',
      Buffer.from(seal.chainPem),
    );
    await expect.poll(() => field(page, 'Certificates').inputValue()).toBe(seal.chainPem);
    await expectAccessible(page);
    await confirm(page, 'Add');

    await begin('sandbox');
    await field(page, 'Key type').selectOption('ec');
    await field(page, 'Demand a one-time code for each signature').check();
    await confirm(page, 'Add');

    const remote = await provider.addCredential({ keyType: 'ec' });
    await begin('csc');
    await field(page, 'Signer').fill('remote');
    await expectAccessible(page);
    await field(page, 'Credential ID at the provider').fill(remote.remoteId);
    await field(page, 'Access token').fill(remote.accessToken);
    await confirm(page, 'Add');

    const added = (await read('/v1/credentials')).data.slice(0, 4);
    expect(added).toMatchObject([
      { kind: 'csc' },
      { kind: 'sandbox', requiresOtp: true },
      { kind: 'pem' },
      { kind: 'pkcs12' },
    ]);
    await button(row(page, added[1].id), 'Renew').click();
    expect(await field(page, 'Key type').inputValue()).toBe('ec');
    await confirm(page, 'Renew');
    expect(await read(`/v1/credentials/${added[1].id}`)).toMatchObject({ keyType: 'ec' });
    await button(row(page, 'Sales, North'), 'Renew').click();
    await pick(page, field(page, 'File'), 'sales.p12', await renewal.pkcs12(''));
    await confirm(page, 'Renew');
    await sees(row(page, added[3].id), 'Sales, renewed');

    await choose(page, row(page, 'Company seal'), 'Make default');
    await sees(row(page, 'Company seal'), 'Default');
    expect((await read('/v1/settings')).defaultCredentialId).toBe(added[2].id);
    await choose(page, row(page, 'Company seal'), 'Delete');
    await confirm(page, 'Delete');
    expect((await admin.get(`/v1/credentials/${added[2].id}`)).status).toBe(404);

    await begin('generated');
    await field(page, 'Subject').fill('CN=Made here');
    await field(page, 'Key type').selectOption('ec');
    await confirm(page, 'Add');
    await sees(row(page, 'Made here'), 'No certificate');
    await button(row(page, 'Made here'), 'Add certificate').click();
    const csr = await field(page, 'Certificate request').inputValue();
    const { root } = await createAuthorities();
    const issue = 'x509 -req -in csr -CA certificate -CAkey key -days 90 -outform DER';
    await pick(
      page,
      button(page, 'Read from a file: Certificates'),
      'a.cer',
      await openssl(issue, { csr, ...root }),
    );
    await expect.poll(() => field(page, 'Certificates').inputValue()).toContain('BEGIN');
    await expectAccessible(page);
    await confirm(page, 'Add');
    await sees(row(page, 'Made here'), '90 days left');
  });

  it('shows which credentials the trusted lists make qualified', async () => {
    const authorities = await createAuthorities();
    const services = [{ certificatePem: authorities.intermediate.certificate }];
    const content = (await signedList({ services }, listSigner)).toString('base64');
    await operatorOf(stack).post('/admin/v1/trusted-lists/eu/import', { content });
    const kinds = { Sealing: qcStatements('qualified', 'qscd', 'eseal'), Ordinary: '' };
    for (const [commonName, extensions] of Object.entries(kinds)) {
      const issued = await createTestIdentity(
        { keyType: 'ec', commonName, extensions },
        authorities,
      );
      const key = { privateKey: issued.privateKeyPem, certificates: issued.chainPem };
      const { id } = await admin.create('/v1/credentials', { kind: 'pem', ...key });
      onTestFinished(async () => void (await admin.delete(`/v1/credentials/${id}`)));
    }
    const page = await open('/credentials');
    await sees(row(page, 'Sealing'), 'Makes qualified seals.');
    await sees(row(page, 'Ordinary'), 'Not qualified');
  });

  it('makes a default hold against the default template, and shows a revocation', async () => {
    const add = () => admin.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
    const [named, chosen] = [await add(), await add()];
    const { id } = await admin.create('/v1/templates', { name: 'Pinned', credentialId: named.id });
    await admin.patch('/v1/settings', { defaultTemplateId: id });
    await stack.sql('UPDATE credentials SET revoked_at = now() WHERE id = $1', [named.id]);
    onTestFinished(async () => {
      await admin.delete(`/v1/templates/${id}`);
      await admin.patch('/v1/settings', { defaultCredentialId: sandbox.id });
      for (const each of [named, chosen]) await admin.delete(`/v1/credentials/${each.id}`);
    });
    const page = await open('/credentials');
    await sees(row(page, named.id), 'Revoked');
    await sees(row(page, named.id), 'Default');

    await choose(page, row(page, chosen.id), 'Make default');
    await sees(page.getByRole('dialog'), 'Pinned');
    await confirm(page, 'Make default');
    await sees(row(page, chosen.id), 'Default');
    expect((await admin.signHash()).body.credentialId).toBe(chosen.id);
  });

  it('creates a template, and changes it without losing its image or metadata', async () => {
    const page = await open('/templates');
    await button(page, 'Create template').click();
    await field(page, 'Name').fill('Approval');
    await field(page, 'Reason').fill('Approved');
    await field(page, 'Digest').selectOption('SHA-384');
    await field(page, 'Show the signature on the page').check();
    const image = await page.screenshot({ clip: { x: 0, y: 0, width: 20, height: 20 } });
    await pick(page, button(page, 'Add an image'), 'stamp.png', image);
    await button(page, 'Remove the image').waitFor();
    await field(page, 'Measured from').selectOption('bottom-right');
    await button(page, 'Add a field for a later signer').click();
    await field(page, 'Name of the empty field').fill('Buyer');
    await field(page, 'Measured from').last().selectOption('anchor');
    await field(page, 'Words to find').fill('Buyer:');
    await page.setViewportSize(PHONE);
    await expectAccessible(page);
    await confirm(page, 'Save');

    const path = `/v1/templates/${(await read('/v1/templates')).data[0].id}`;
    const { reason, ...rest } = (await admin.patch(path, { metadata: { team: 'legal' } })).body;
    expect([reason, rest.appearance.image]).toEqual(['Approved', image.toString('base64')]);
    expect(rest).toMatchObject({
      digestAlgorithm: 'SHA-384',
      appearance: { corner: 'bottom-right' },
      emptyFields: [{ fieldName: 'Buyer', anchor: { text: 'Buyer:' } }],
    });
    await button(page, 'Change').click();
    await field(page, 'Reason').fill('');
    await field(page, 'Location').fill('Lisbon');
    const policy = { id: '2.999.1', hash: `${'A'.repeat(43)}=`, hashAlgorithm: 'SHA-256' };
    await field(page, 'Policy OID').fill(policy.id);
    await field(page, 'Policy hash').fill('00'.repeat(32));
    await confirm(page, 'Save');
    expect(await read(path)).toEqual({ ...rest, location: 'Lisbon', policy });
  });

  it('shows a stamp while it is edited, and each fault in view on its input', async () => {
    const page = await open('/templates', { refusals: [400, 422] });
    await button(page, 'Create template').click();
    await field(page, 'Name').fill('Stamped');
    await field(page, 'Reason').fill('Seen');
    await field(page, 'Show the signature on the page').check();
    await field(page, 'Text').fill('Because: {reason}');
    const preview = page.getByRole('group', { name: 'Preview of the stamp' });
    await preview.locator('canvas').first().waitFor();
    await button(page, 'Add a field for a later signer').click();
    await field(page, 'Name of the empty field').fill('Buyer');
    await field(page, 'From left').first().fill('500');
    await sees(preview, 'The stamp must');

    const inView = (text: string) =>
      expect
        .poll(async () => {
          const { y, height } = (await page.getByText(text).first().boundingBox())!;
          return y >= 0 && y + height <= page.viewportSize()!.height;
        })
        .toBe(true);
    await field(page, 'Callback URL').fill('ftp://callback.invalid/');
    await button(page, 'Save').click();
    await inView('This must');
    expect(await field(page, 'Callback URL').getAttribute('aria-invalid')).toBe('true');
    await field(page, 'Page').last().fill('0');
    await button(page, 'Save').click();
    await inView('This must be a page number');
    expect(await field(page, 'Page').last().getAttribute('aria-invalid')).toBe('true');
  });

  it('draws a preview as signing does, and signs and bills nothing for it', async () => {
    const options = {
      credentialId: sandbox.id,
      reason: 'Seen',
      appearance: { x: 50, y: 100, width: 300, height: 60, text: '{signer}\nBecause: {reason}' },
    };
    const counted = async () => [await read('/v1/usage'), await read('/v1/signatures?limit=1')];
    const before = await counted();
    const order = { ...options, pageWidth: 595, pageHeight: 842 };
    const { body } = await owner.post('/dashboard/api/stamp-preview', order);
    expect(await counted()).toEqual(before);

    const drawn = Buffer.from(body.pdf, 'base64');
    const blank = drawn.subarray(0, drawn.indexOf('%%EOF\n') + 6).toString('base64');
    const signed = await admin.post('/v1/signatures', { ...options, document: { content: blank } });
    const lines = textLines(drawn);
    expect(JSON.stringify(lines)).toContain('Because: Seen');
    expect(lines).toEqual(textLines(await admin.download(signed.body.id)));

    const anchor = { text: 'For the seller:', occurrence: 3 };
    const appearance = { ...options.appearance, anchor, x: -200, y: 20 };
    const anchored = await owner.post('/dashboard/api/stamp-preview', { ...order, appearance });
    expect(textLines(Buffer.from(anchored.body.pdf, 'base64'))).toEqual([anchor.text, ...lines]);
  });

  it('creates a workspace, changes its settings alone, and deletes it', async () => {
    const before = await read('/v1/settings');
    const { rootPem } = await createTestIdentity({ keyType: 'ec' });
    const page = await open('/workspaces', { refusals: [404] });
    await button(page, 'Create workspace').click();
    await field(page, 'Name').fill('Staging');
    await confirm(page, 'Create');
    const key = new ApiClient(url, await takeSecret(page));
    await button(row(page, 'Staging'), 'Switch to it').click();
    await sees(page, 'Settings of Staging');
    const [old] = [
      await key.create('/v1/documents', { content: btoa('Old') }),
      await key.create('/v1/documents', { content: btoa('New') }),
    ];
    // It is old enough only by the time that the shorter retention starts.
    await stack.sql(`UPDATE documents SET created_at = now() - interval '4 days' WHERE id = $1`, [
      old.id,
    ]);
    await field(page, 'Retention in days').fill('10');
    await field(page, 'Days to keep ended requests').fill('90');
    await button(page, 'Save settings').click();
    await sees(page.getByRole('dialog'), '1 upload');
    await sees(page.getByRole('dialog'), 'requests that have been over for 90 days');
    await confirm(page, 'Cancel');
    expect((await key.get('/v1/settings')).body.retentionDays).toBe(30);
    await field(page, 'Retention in days').fill('7');
    await button(page, 'Save settings').click();
    await sees(page.getByRole('dialog'), '2 uploads');
    await confirm(page, 'Shorten it');
    await sees(page, /documents older than 7 days are erased/);
    await sees(page, 'The settings are saved.');
    await button(page, 'Add roots').click();
    await field(page, 'Certificates').fill(rootPem);
    await confirm(page, 'Trust');
    await sees(page.getByRole('table', { name: 'Trusted roots' }), 'Quillgate tests');
    await page.getByRole('switch', { name: 'Trust eu' }).click();
    await sees(page, 'The trusted lists are changed.');
    expect((await key.get('/v1/settings')).body).toMatchObject({
      retentionDays: 7,
      trustedRoots: [rootPem],
      trustedLists: ['eu'],
    });
    expect(await read('/v1/settings')).toEqual(before);

    await choose(page, row(page, 'Staging'), 'Delete');
    await field(page, 'Type its name to confirm').fill('Staging');
    await confirm(page, 'Delete for good');
    await page.getByRole('button', { name: 'Open workspace' }).click();
    await sees(page.getByRole('table', { name: 'Workspaces' }), 'Current');
    expect((await read('/v1/workspaces')).data).toHaveLength(1);
  });
});

describe('keys that are kept elsewhere', () => {
  const send = async (credentialId: string): Promise<string> =>
    (await admin.signHash({ credentialId }, ASYNC)).body.id;
  const hold = (id: string, time: string) =>
    stack.sql('UPDATE credentials SET held_until = now() + $2::interval WHERE id = $1', [id, time]);

  it('says that a remote key waits for its provider and its PIN, and signs once renewed', async () => {
    const remote = await provider.addCredential({ keyType: 'ec', pin: '4711' });
    const { id } = await admin.create('/v1/credentials', { ...remote.body('remote'), pin: '0000' });
    await hold(id, '1 hour');
    // The first of them meets the wrong PIN, and fails.
    const [, waiting] = [await send(id), await send(id)];
    const page = await open(`/signatures/${waiting}`);
    await sees(page, 'the access may have ended: renew the credential');
    provider.behave('all', 503);
    await hold(id, '0');
    await sees(page, 'The signer is not answering');
    provider.behave('all', 'ok');
    await sees(page, "Its credential's PIN is wrong");

    await page.getByRole('link', { name: 'Credentials' }).click();
    await sees(row(page, id), 'Wrong PIN');
    await button(row(page, id), 'Renew').click();
    await field(page, 'Credential ID at the provider').fill(remote.remoteId);
    await field(page, 'Access token').fill(remote.accessToken);
    await field(page, 'PIN').fill('4711');
    await confirm(page, 'Renew');
    await row(page, id).getByText('Wrong PIN').waitFor({ state: 'detached' });
    expect([(await admin.ended(waiting)).status, remote.wrongPins]).toEqual(['DONE', 1]);
  });

  it('says that an HSM key waits for the operator, who alone can renew it', async () => {
    const { privateKeyPem, chainPem } = await createTestIdentity({ keyType: 'ec' });
    await hsm.importKey('seal', '01', privateKeyPem);
    const { id } = await operatorOf(stack).create(
      `/admin/v1/organizations/${organizationId}/credentials`,
      { signer: 'hsm', keyLabel: 'seal', certificates: chainPem },
    );
    await hold(id, '1 hour');
    const waiting = await send(id);
    const page = await open(`/signatures/${waiting}`);
    await sees(page, 'If this lasts, ask your operator');
    await hsm.unplug();
    await hold(id, '0');
    await sees(page, 'The signer is not answering');
    await hsm.plugIn();
    await button(page, 'Download').waitFor();

    await stack.sql('UPDATE credentials SET revoked_at = now() WHERE id = $1', [id]);
    await page.getByRole('link', { name: 'Credentials' }).click();
    await sees(row(page, id), 'HSM key');
    await sees(row(page, id), 'Ask your operator to renew it');
    expect(await button(row(page, id), 'Renew').count()).toBe(0);
  });
});

describe('two people who edit the same thing', () => {
  const notice = (page: Page) =>
    page.getByRole('dialog', { name: /changed while you were editing/ });

  it('says what changed, keeps the edit, and then saves only the edit', async () => {
    const receiver = await startReceiver();
    onTestFinished(() => receiver.close());
    const theirs = `${receiver.url}?theirs`;
    const hook = await admin.create('/v1/webhooks', { url: receiver.url });
    const path = `/v1/webhooks/${hook.id}`;
    onTestFinished(async () => void (await admin.delete(path)));
    const page = await open(`/webhooks/${hook.id}`, { refusals: [412] });
    await choose(page, page, 'Change');
    await admin.patch(path, { url: theirs });
    await field(page, 'signature.completed').uncheck();
    await button(page, 'Save').click();
    await sees(notice(page), `URL: ${theirs} (was ${hook.url})`);
    await expectAccessible(page);
    await page.keyboard.press('Escape');
    await sees(page, 'This is not saved yet');
    expect((await read(path)).events).toContain('signature.completed');

    await button(page, 'Save').click();
    await button(notice(page), 'Save mine').click();
    await sees(page, 'The endpoint is changed.');
    const saved = await read(path);
    expect(saved.url).toBe(theirs);
    expect(saved.events).not.toContain('signature.completed');
  });

  it("keeps the other's settings if asked to, and does not take one's own save for another's", async () => {
    const page = await open('/workspaces', { refusals: [412] });
    const days = field(page, 'Retention in days');
    await days.fill('550');
    await admin.patch('/v1/settings', { retentionDays: 500 });
    await button(page, 'Save settings').click();
    await sees(notice(page), 'Retention in days: 500 (was 30)');
    await button(notice(page), 'Keep theirs').click();
    await expect.poll(() => days.inputValue()).toBe('500');

    await days.fill('600');
    await page.getByRole('switch', { name: 'Trust eu' }).click();
    await sees(page, 'The trusted lists are changed.');
    await button(page, 'Save settings').click();
    await sees(page, 'The settings are saved.');
    expect(await read('/v1/settings')).toMatchObject({ retentionDays: 600, trustedLists: ['eu'] });
  });

  it("starts from what a list's row showed", async () => {
    const page = await open('/workspaces', { refusals: [412] });
    const { id, name } = (await read('/v1/me')).workspace;
    await row(page, id).waitFor();
    await admin.patch(`/v1/workspaces/${id}`, { name: 'Theirs' });
    await choose(page, row(page, id), 'Rename');
    await field(page, 'Name').fill('Mine');
    await page.keyboard.press('Enter');
    await sees(notice(page), `Name: Theirs (was ${name})`);
    await button(notice(page), 'Keep theirs').click();
    await sees(row(page, id), 'Theirs');
    expect(await page.getByRole('dialog').count()).toBe(0);
  });

  it("refuses a member's role from an older state", async () => {
    const path = `/dashboard/api/members/${member.session.member.id}`;
    const seen = { 'If-Match': (await owner.get(path)).headers.get('etag')! };
    expect((await owner.patch(path, { role: 'admin' }, seen)).status).toBe(200);
    expect((await owner.patch(path, { role: 'member' }, seen)).status).toBe(412);
    await owner.patch(path, { role: 'member' });
  });
});
