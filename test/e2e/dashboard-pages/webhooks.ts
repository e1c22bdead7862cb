import { describe, expect, it, onTestFinished } from 'vitest';
import { EVENT_TYPES } from '#events';
import { startReceiver, verified } from '../../support/webhook-receiver.js';
import { admin, open, read } from './rig.js';
import { button, choose, confirm, field, row, sees, takeSecret } from './steps.js';

export function describeWebhooks() {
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
}
