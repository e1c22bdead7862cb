import { describe, expect, it, onTestFinished } from 'vitest';
import { operatorOf } from '../../support/api-client.js';
import { expectAccessible } from '../../support/browser.js';
import { createAuthorities, createTestIdentity, openssl } from '../../support/openssl-pki.js';
import { qcStatements, signedList } from '../../support/trusted-list.js';
import { admin, listSigner, open, provider, read, sandbox, stack } from './rig.js';
import { button, choose, confirm, field, loseAnswer, pick, row, sees } from './steps.js';

export function describeCredentials() {
  describe('credentials', () => {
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
      const { id } = await admin.create('/v1/templates', {
        name: 'Pinned',
        credentialId: named.id,
      });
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
  });
}
