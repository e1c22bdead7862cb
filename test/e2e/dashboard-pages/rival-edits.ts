import type { Page } from 'playwright-core';
import { describe, expect, it, onTestFinished } from 'vitest';
import { expectAccessible } from '../../support/browser.js';
import { startReceiver } from '../../support/webhook-receiver.js';
import { admin, member, open, owner, read } from './rig.js';
import { button, choose, field, row, sees } from './steps.js';

export function describeRivalEdits() {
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
      expect(await read('/v1/settings')).toMatchObject({
        retentionDays: 600,
        trustedLists: ['eu'],
      });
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
}
