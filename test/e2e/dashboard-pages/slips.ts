import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { ApiClient } from '../../support/api-client.js';
import { expectAccessible } from '../../support/browser.js';
import { MemberClient, PASSWORD } from '../../support/member-client.js';
import { samplePdf } from '../../support/sample-pdfs.js';
import { admin, open, read, url } from './rig.js';
import {
  button,
  confirm,
  download,
  drop,
  field,
  loseAnswer,
  row,
  sees,
  takeSecret,
} from './steps.js';

export function describeSlips() {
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
}
