import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Locator } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { ApiClient, ASYNC } from '../../support/api-client.js';
import { expectAccessible } from '../../support/browser.js';
import { PASSWORD } from '../../support/member-client.js';
import { certify, generateKey } from '../../support/openssl-pki.js';
import { admin, browser, invite, member, open, pauseSigner, read, url } from './rig.js';
import { button, choose, confirm, field, row, sees, takeSecret } from './steps.js';

const MARKUP = '<img src=x onerror=alert(1)>';

export function describeApiKeys() {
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
      expect(await key.signHash()).toMatchObject({
        status: 200,
        body: { priority: 'interactive' },
      });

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
}
