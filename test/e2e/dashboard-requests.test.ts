import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ApiClient, operatorOf } from '../support/api-client.js';
import { expectKeyboardReach } from '../support/browser-keyboard.js';
import {
  type Browser,
  expectAccessible,
  expectWholeTables,
  LAPTOP,
  startBrowser,
} from '../support/browser.js';
import { Command } from '../support/command.js';
import { formPdf } from '../support/form-pdf.js';
import { MailServer } from '../support/mail-server.js';
import { MemberClient } from '../support/member-client.js';
import { renderPage, textLines } from '../support/rendered-page.js';
import {
  addPdf,
  addPerson,
  button,
  drag,
  input,
  openFields,
  redOnScreen,
  region,
  shownId,
  step,
} from '../support/request-composer.js';
import { onePagePdf, samplePdf, streamObject } from '../support/sample-pdfs.js';
import {
  createRequest,
  fieldAt,
  holderOf,
  linkOf,
  REQUESTS,
  signer,
} from '../support/signing-request-rig.js';
import { type Stack, startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';

let stack: Stack;
let browser: Browser;
let mail: MailServer;
let key: ApiClient;
let owner: MemberClient;

beforeAll(async () => {
  mail = await MailServer.start();
  stack = await startStack({ env: mail.env });
  const { url } = stack.apis[0]!;
  browser = await startBrowser(url);
  const organization = await operatorOf(stack).create('/admin/v1/organizations', {
    name: 'Lettings',
    tier: 'platform',
    ownerEmail: 'owner@example.com',
  });
  key = new ApiClient(url, organization.apiKey.secret);
  owner = await new MemberClient(url).accept(organization.ownerInviteUrl);
  await key.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
});

afterAll(() => Promise.all([browser?.stop(), stack?.stop(), mail?.stop()]));

function open(path: string, refusals: number[] = []) {
  const cookies = [...owner.cookies].map(([name, value]) => ({ name, value, url: owner.url }));
  return browser.open(`/dashboard${path}`, { cookies, refusals, viewport: LAPTOP });
}

const newAddress = () => `${randomUUID().slice(0, 8)}@example.com`;
const stored = async (id: string) => (await key.get(`${REQUESTS}/${id}`)).body;
const dialog = (page: Page) => page.getByRole('dialog');
const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

async function choose(page: Page, of: string, name: string) {
  await button(page, `Actions for ${of}`).click();
  await page.getByRole('menuitem', { name }).click();
}

async function press(page: Page, ...keys: string[]) {
  for (const each of keys) await page.keyboard.press(each);
}

async function downloaded(page: Page, name: string) {
  const download = page.waitForEvent('download');
  await button(page, `Download ${name}`).click();
  return readFile(await (await download).path());
}

async function saveDraft(page: Page) {
  await button(page, 'Save draft').click();
  return stored(await shownId(page));
}

describe('placing fields', () => {
  it.each([90, 180])('drags one onto a spot of a cropped page turned by %i°', async (turn) => {
    const pdf = onePagePdf({
      page: `/Rotate ${turn} /CropBox [40 70 520 500] /Contents 4 0 R`,
      objects: [streamObject('', Buffer.from('1 0 0 rg 150 130 110 80 re f'))],
    });
    const page = await open('/requests/new');
    await addPdf(page, pdf);
    await addPerson(page, 1, 'Signer', newAddress());
    await openFields(page);
    const red = await redOnScreen(page);
    await drag(page, button(page, 'Add Signature'), { x: red.right, y: red.bottom });
    const field = button(page, 'Signature for Signer, page 1');
    const { width, height } = (await field.boundingBox())!;
    await drag(page, field, { x: red.left + width / 2, y: red.top + height / 2 });
    await drag(page, field.locator('[data-handle]'), { x: red.right, y: red.bottom });

    const [box] = (await saveDraft(page)).recipients[0].fields;
    const { left, top, right, bottom } = renderPage(pdf).ink();
    const misses = [
      box.x - left,
      box.y - top,
      box.x + box.width - right,
      box.y + box.height - bottom,
    ];
    expect(Math.max(...misses.map(Math.abs))).toBeLessThanOrEqual(2);
  });

  it('works by keyboard alone, and a saved draft goes on where it was', async () => {
    const page = await open('/requests/new', [412]);
    await addPdf(page, samplePdf({ pages: 3 }));
    await addPerson(page, 1, 'Signer', newAddress());
    await input(page, 'Order').fill('1.5');
    await button(page, 'Save draft').click();
    await step(page, 'Review');
    await shows(page, 'Give a whole number.');
    await input(page, 'Order').fill('1 000');
    await openFields(page);
    await button(page, 'Add Date').press('Enter');
    await press(page, 'Delete');
    await button(page, 'Add Text').press('Enter');
    const [x, y] = await Promise.all(
      ['Left', 'Top'].map(async (label) => Number(await input(page, label).inputValue())),
    );
    await press(page, 'ArrowLeft', 'Alt+ArrowDown', 'Shift+ArrowRight', 'PageDown', 'Enter');
    await page.keyboard.type('Town');
    await press(page, 'Escape', 'Shift+ArrowDown');
    await expectAccessible(page);
    await page.getByRole('link', { name: 'Batches' }).click();
    await button(dialog(page), 'Stay').click();

    expect(await input(page, 'Width').inputValue()).toBe('155');
    await input(page, 'Width').fill('160');
    await press(page, 'Enter');

    const town = { label: 'Town', page: 2, x: x! - 5, y: y! + 1, width: 160, height: 25 };
    const draft = await saveDraft(page);
    expect(draft).toMatchObject({ status: 'DRAFT', recipients: [{ order: 1000, fields: [town] }] });

    await page.getByRole('link', { name: 'Edit and send' }).click();
    await addPdf(page, samplePdf(), 'Annex.pdf');
    await button(page, 'Move up: Annex.pdf').click();
    await step(page, 'Review');
    await input(page, 'Remind every').selectOption('Never');
    await key.patch(`/v1/signing-requests/${draft.id}`, { message: 'From a colleague' });
    await button(page, 'Send').dblclick();
    await shows(page, 'Message: From a colleague (was Not set)');
    await button(page, 'Save mine').click();
    expect(await stored(await shownId(page))).toMatchObject({
      id: draft.id,
      status: 'SENT',
      remindEveryHours: null,
      documents: [{ name: 'Annex.pdf' }, { name: 'Lease.pdf' }],
      recipients: [{ fields: [{ ...town, document: 1 }] }],
    });
    expect((await key.get('/v1/documents')).body.data).toEqual([]);
  });

  it("adopts the PDF's own, previews each person's, and sends once on a double click", async () => {
    const [tenant, landlord] = [newAddress(), newAddress()];
    const page = await open('/requests/new');
    await addPdf(page, formPdf());
    await addPerson(page, 1, 'Tenant', tenant);
    const card = await addPerson(page, 2, 'Landlord', landlord);
    await input(card, 'Check').selectOption('email-code');
    await input(card, 'Language').selectOption('German');
    await expectAccessible(page);
    await openFields(page);
    await expectKeyboardReach(page);
    await input(page, 'Add fields for').selectOption('Landlord');
    await button(page, 'Give “second” to Landlord').click();
    await input(page, 'Add fields for').selectOption('Tenant');
    await page.getByRole('button', { name: /^Adopt the PDF’s \d+ fields/ }).click();

    await step(page, 'Review');
    await input(page, 'Title').fill('Adopted');
    await input(page, 'Remind every').selectOption('Never');
    await button(page, 'Preview as Landlord').click();
    await dialog(page).getByText('second').waitFor();
    await dialog(page).getByText('Ich bin einverstanden').waitFor();
    expect(await dialog(page).getByText('town', { exact: true }).count()).toBe(0);
    await expectAccessible(page);
    await press(page, 'Escape');
    await button(page, 'Send').dblclick();
    await shownId(page);

    const { data } = (await key.get(`${REQUESTS}?search=Adopted`)).body;
    const pets = expect.objectContaining({ fieldName: 'pets', type: 'choice', value: 'Cat' });
    expect(data).toMatchObject([
      {
        remindEveryHours: null,
        recipients: [
          { order: 1, fields: expect.arrayContaining([pets]) },
          {
            order: 2,
            verification: 'email-code',
            language: 'de',
            fields: [{ fieldName: 'second' }],
          },
        ],
      },
    ]);
  });

  it('shows each refusal at the document, person or field that it names', async () => {
    const page = await open('/requests/new', [400, 422]);
    const notes = { name: 'notes.pdf', mimeType: 'application/pdf', buffer: Buffer.from('Notes') };
    await page.locator('[type=file]').setInputFiles(notes);
    await shows(page, '“notes.pdf” was not added.');
    await addPdf(page);
    await addPerson(page, 1, 'Tenant', newAddress());
    const card = await addPerson(page, 2, 'Landlord', 'landlord.example.com');
    await openFields(page);
    await button(page, 'Add Signature').click();
    const top = await input(page, 'Top').inputValue();
    await input(page, 'Add fields for').selectOption('Landlord');
    await button(page, 'Add Initials').click();
    await input(page, 'Top').fill(top);

    await button(page, 'Save draft').click();
    await card.getByText('The email address of Landlord must be an email address').waitFor();
    await page.locator('[aria-invalid=true]:focus').fill(newAddress());
    await button(page, 'Save draft').click();
    await region(page, 'Selected field')
      .getByText(
        'Landlord’s field “Initials” on page 1 overlaps Tenant’s field “Signature” on page 1.',
      )
      .waitFor();
    await expectAccessible(page);
    await button(page, 'Initials for Landlord, page 1, refused').press('Delete');
    expect((await saveDraft(page)).status).toBe('DRAFT');
  });
});

describe('following a request', () => {
  it('shows a mail that did not go out, and corrects, reminds, cancels and erases', async () => {
    const [wrong, right] = [newAddress(), newAddress()];
    mail.refuse(wrong);
    const recipients = [signer(0, { email: wrong, delivery: 'email' })];
    const { id } = await createRequest(key, { name: 'Unreached', recipients });
    const page = await open(`/requests/${id}`, [410]);
    await shows(page, 'The mail to Signer 0 has not gone out');
    await expectAccessible(page);
    await page.goto('/dashboard/requests?search=Unreached&status=SENT');
    await page
      .getByRole('row', { name: /Unreached.*Mail not sent/ })
      .getByRole('link')
      .click();

    await button(page, 'Correct the address').click();
    await input(page, 'Email').fill(right);
    await press(page, 'Enter');
    await mail.next(right);
    await page.getByText('has not gone out').waitFor({ state: 'detached' });
    await shows(page, `Signer 0 (${wrong}) was corrected by owner@example.com.`);
    await button(page, 'Remind').click();
    await mail.next(right);

    await choose(page, 'Signer 0', 'Copy link');
    const holder = holderOf(await page.locator('[data-secret]').innerText(), key);
    expect((await holder.get('/signing/v1/session')).status).toBe(200);
    await button(page, 'Done').click();

    await choose(page, 'this request', 'Cancel request');
    await input(page, 'Reason').fill('Wrong rent');
    await button(page, 'Cancel the request').click();
    await shows(page, 'The request was cancelled by owner@example.com: “Wrong rent”');
    expect(textLines(await downloaded(page, 'Evidence')).join(' ')).toContain('Wrong rent');

    await choose(page, 'this request', 'Erase');
    await button(page, 'Erase for good').click();
    await page.waitForURL('/dashboard/requests');
    expect((await key.get(`${REQUESTS}/${id}`)).status).toBe(410);
  });

  it('shows a stall, and the signed file once its cause is gone', async () => {
    const credential = await key.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
    const request = await createRequest(key, {
      name: 'Held up',
      credentialId: credential.id,
      recipients: [signer(0, { fields: [fieldAt(0, 'text', { label: 'Town' })] })],
    });
    await stack.sql(`UPDATE credentials SET not_after = now() WHERE id = $1`, [credential.id]);
    const values = { [request.recipients[0].fields[0].id]: 'Tromsø' };
    const holder = holderOf(await linkOf(key, request), key);
    await holder.post('/signing/v1/complete', { consent: true, values });

    const page = await open(`/requests/${request.id}`);
    await page
      .getByRole('alert', { name: 'Signing has stalled' })
      .getByText(/expired/)
      .waitFor();
    await shows(page, 'Tromsø');
    await page.goto('/dashboard/requests?status=stalled');
    await page
      .getByRole('row', { name: /Held up.*Stalled/ })
      .getByRole('link')
      .click();

    await key.call('PUT', `/v1/credentials/${credential.id}`, {
      kind: 'sandbox',
      keyType: 'ec',
    });
    await shows(page, 'Everyone is done, and the request is completed.');
    expect(textLines(await downloaded(page, 'lease.pdf'))).toContain('Tromsø');
  });
});

it('saves a template, and sends from it', async () => {
  const address = newAddress();
  const page = await open('/requests/new', [400]);
  await addPdf(page);
  await openFields(page);
  await button(page, 'Add Signature').click();
  await step(page, 'Review');
  await button(page, 'Save as template').click();
  await input(page, 'Role of person 1').fill('Tenant');
  await press(page, 'Enter');
  await shows(page, 'The template is saved.');
  await page.getByRole('navigation').getByRole('link', { name: 'Requests' }).click();
  await button(page, 'Leave').click();

  await page.getByRole('link', { name: 'From a template' }).click();
  await button(page, 'Use Lease').click();
  const role = page.getByRole('group', { name: 'Tenant (signs)' });
  await input(role, 'Name').fill('Signer');
  await input(role, 'Email').fill('no address');
  await press(page, 'Enter');
  await role.getByText('This must be an email address').waitFor();
  await expectAccessible(page);
  await input(role, 'Email').fill(address);
  await button(page, 'Send').dblclick();
  await shownId(page);
  expect((await key.get(`${REQUESTS}?recipientEmail=${address}`)).body.data).toMatchObject([
    { status: 'SENT', recipients: [{ fields: [{ type: 'signature' }] }] },
  ]);

  await button(page, 'Save as template').click();
  await input(page, 'Template’s name').fill('Second');
  await press(page, 'Enter');
  await dialog(page).waitFor({ state: 'detached' });
  expect((await key.get('/v1/signing-request-templates')).body.data).toMatchObject([
    { name: 'Second', roles: [{ name: 'Signer 1' }] },
    { name: 'Lease', roles: [{ name: 'Tenant' }] },
  ]);
});

it('previews and saves the branding, the embedding sites and the retention', async () => {
  const page = await open('/branding', [400]);
  const buffer = PNG.sync.write(new PNG({ width: 40, height: 20 }));
  await input(page, 'Name').fill('Harbour Lettings');
  await page.locator('[type=file]').setInputFiles({ name: 'a.png', mimeType: 'image/png', buffer });
  await input(page, 'Consent text').fill('I agree to the lease.');
  const preview = page.getByRole('group', { name: 'Preview of the signing page' });
  await preview.getByRole('img', { name: 'Harbour Lettings' }).waitFor();
  await preview.getByText('I agree to the lease.').waitFor();
  await input(page, 'Sites that may embed the signing page').fill('https://app.example.com/\n');
  await input(page, 'Colour').fill('yellow');
  await press(page, 'Enter');
  await shows(page, 'This must be like #1c5fb8.');
  await input(page, 'Colour').fill('#ffdd00');
  await expectAccessible(page);
  await press(page, 'Enter');
  await shows(page, 'The branding is saved.');

  await page.getByRole('link', { name: 'Workspaces' }).click();
  await input(page, 'Days to keep ended requests').fill('90');
  await press(page, 'Enter');
  await page.getByRole('button', { name: 'Shorten it' }).click();
  await shows(page, 'requests that ended longer ago than this are erased');
  expect((await key.get('/v1/settings')).body).toMatchObject({
    branding: { name: 'Harbour Lettings', color: '#ffdd00', logo: expect.stringMatching(/^data:/) },
    embedOrigins: ['https://app.example.com'],
    signingRequestRetentionDays: 90,
  });
});

it('lets a newcomer to `quillgate dev` send, read the mail and sign, with no set-up', async () => {
  const folder = await temporaryFolder();
  const dev = new Command(['dev'], { QGW_DATA_DIR: folder.path, PORT: '0' });
  onTestFinished(async () => {
    await dev.end('SIGTERM');
    await folder.remove();
  });
  await dev.until(() => dev.output.includes('Quillgate is ready'));
  const link = /\S+\/dashboard\/join#\S+/.exec(dev.output)![0];
  const own = await startBrowser(new URL(link).origin);
  onTestFinished(own.stop);
  const loaded: string[] = [];
  const page = await own.open(link, {
    refusals: [401],
    prepare: (blank) =>
      Promise.resolve(blank.on('request', (request) => loaded.push(request.url()))),
  });

  await button(page, 'Open the dashboard').click();
  await button(page, 'Send a PDF to sign').click();
  await addPdf(page);
  await addPerson(page, 1, 'Newcomer', 'me@example.com');
  const viewerFiles = () => loaded.filter((url) => /\/pdf[-.][^/]*js$/.test(url));
  expect(viewerFiles()).toEqual([]);
  await openFields(page);
  expect(viewerFiles()).not.toEqual([]);
  await button(page, 'Add Signature').click();
  await step(page, 'Review');
  await button(page, 'Send').click();
  await page.getByRole('link', { name: 'Open the inbox' }).click();
  await page.getByRole('button', { name: /Lease/ }).click();
  await expectWholeTables(page);

  await step(page, 'Text');
  const text = await dialog(page).getByRole('tabpanel', { name: 'Text' }).innerText();
  const signing = await page.context().newPage();
  await signing.goto(/\S+\/sign#\S+/.exec(text)![0]);
  await button(signing, 'Start').click();
  await signing.getByRole('radio', { name: 'Type' }).check();
  await button(signing, 'Next').click();
  await signing.getByRole('checkbox').check();
  await button(signing, 'Sign').click();

  await page.goto('/dashboard/requests');
  await page.getByRole('link', { name: 'Lease' }).click();
  await shows(page, 'Newcomer’s signature was added to the documents.');
});
