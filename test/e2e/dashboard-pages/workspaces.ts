import { describe, expect, it } from 'vitest';
import { ApiClient } from '../../support/api-client.js';
import { createTestIdentity } from '../../support/openssl-pki.js';
import { open, read, stack, url } from './rig.js';
import { button, choose, confirm, field, row, sees, takeSecret } from './steps.js';

export function describeWorkspaces() {
  describe('workspaces', () => {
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
}
