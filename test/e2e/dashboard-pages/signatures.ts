import { describe, expect, it, onTestFinished } from 'vitest';
import { ApiClient, operatorOf } from '../../support/api-client.js';
import { expectAccessible } from '../../support/browser.js';
import { expireNow } from '../../support/expire-now.js';
import { MemberClient } from '../../support/member-client.js';
import { samplePdf } from '../../support/sample-pdfs.js';
import { startReceiver } from '../../support/webhook-receiver.js';
import { admin, member, open, owner, pauseSigner, read, stack, url } from './rig.js';
import { button, confirm, download, field, row, sees } from './steps.js';

const pdf = (name: string, reference?: string) => ({
  name,
  reference,
  content: samplePdf().toString('base64'),
});

export function describeSignatures() {
  describe('signatures', () => {
    it('keeps its filters in the address, explains a failure, and downloads and erases', async () => {
      const { id } = (await admin.post('/v1/signatures', { document: pdf('lease.pdf', 'L 1&2') }))
        .body;
      await admin.post('/v1/signatures', {
        document: { name: 'notes.txt', content: btoa('Text') },
      });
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
}
