import { describe, expect, it } from 'vitest';
import { ASYNC, operatorOf } from '../../support/api-client.js';
import { createTestIdentity } from '../../support/openssl-pki.js';
import { admin, hsm, open, organizationId, provider, stack } from './rig.js';
import { button, confirm, field, row, sees } from './steps.js';

export function describeKeysElsewhere() {
  describe('keys that are kept elsewhere', () => {
    const send = async (credentialId: string): Promise<string> =>
      (await admin.signHash({ credentialId }, ASYNC)).body.id;
    const hold = (id: string, time: string) =>
      stack.sql('UPDATE credentials SET held_until = now() + $2::interval WHERE id = $1', [
        id,
        time,
      ]);

    it('says that a remote key waits for its provider and its PIN, and signs once renewed', async () => {
      const remote = await provider.addCredential({ keyType: 'ec', pin: '4711' });
      const { id } = await admin.create('/v1/credentials', {
        ...remote.body('remote'),
        pin: '0000',
      });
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
}
