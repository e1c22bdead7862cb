import { describe, expect, it } from 'vitest';
import { expectAccessible, PHONE } from '../../support/browser.js';
import { textLines } from '../../support/rendered-page.js';
import { admin, open, owner, read, sandbox } from './rig.js';
import { button, confirm, field, pick, sees } from './steps.js';

export function describeTemplates() {
  describe('templates', () => {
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
      const signed = await admin.post('/v1/signatures', {
        ...options,
        document: { content: blank },
      });
      const lines = textLines(drawn);
      expect(JSON.stringify(lines)).toContain('Because: Seen');
      expect(lines).toEqual(textLines(await admin.download(signed.body.id)));

      const anchor = { text: 'For the seller:', occurrence: 3 };
      const appearance = { ...options.appearance, anchor, x: -200, y: 20 };
      const anchored = await owner.post('/dashboard/api/stamp-preview', { ...order, appearance });
      expect(textLines(Buffer.from(anchored.body.pdf, 'base64'))).toEqual([anchor.text, ...lines]);
    });
  });
}
