import { execFile } from 'node:child_process';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { expectAccessible, PHONE } from '../../support/browser.js';
import { expectSoundSignature, qpdfRewrite } from '../../support/pdf-validators.js';
import { textLines } from '../../support/rendered-page.js';
import { samplePdf } from '../../support/sample-pdfs.js';
import { temporaryFolder } from '../../support/temporary-folder.js';
import { admin, open, pauseSigner, sandbox, url } from './rig.js';
import { button, download, drop, field, pick, row, sees } from './steps.js';

export function describeTryIt() {
  describe('Try it', () => {
    it('extends a dropped PDF, and lists that as an extension', async () => {
      const signed = await admin.download((await admin.sign()).body.id);
      const page = await open('/try-it', { refusals: [422] });
      const panel = page.getByRole('region', { name: 'Extend a signed file' });
      const extend = async (file: Buffer) => {
        await drop(page, panel.getByRole('button', { name: /Drop/ }), 'archive.pdf', file);
        await button(panel, 'Extend').click();
      };
      await field(panel, 'Raise to').selectOption('T');
      await extend(samplePdf());
      await sees(panel, 'The file cannot be extended');
      await extend(signed);
      const { name, bytes } = await download(page);
      expect(name).toBe('archive-extended.pdf');
      expect(bytes.subarray(signed.length).includes('/DocTimeStamp')).toBe(true);
      await sees(panel, `signature=${url}/v1/signatures/`);
      await page.getByRole('link', { name: 'Signatures', exact: true }).click();
      await sees(row(page, 'archive.pdf'), /^Extended$/);
    });

    it('signs a dropped PDF, following its 202 up, and shows its verification', async () => {
      const input = samplePdf();
      const resume = await pauseSigner();
      const page = await open('/try-it');
      await drop(
        page,
        page.getByRole('button', { name: 'Drop a file to sign' }),
        'contract.pdf',
        input,
      );
      await button(page, 'Sign').click();
      await sees(page, 'The signer is paused');
      await resume();
      const signed = await download(page);
      expect(signed.name).toBe('contract-signed.pdf');
      await expectSoundSignature(input, signed.bytes);

      const panel = page.getByRole('region', { name: 'Verify a PDF' });
      const zone = panel.getByRole('button', { name: /Drop/ });
      await drop(page, zone, signed.name, signed.bytes);
      await sees(panel, /^Not confirmed$/);
      await admin.patch('/v1/settings', { trustedRoots: [sandbox.certificates.at(-1)] });
      await drop(page, zone, signed.name, signed.bytes);
      await sees(panel, /^Valid$/);
      await panel.getByText('Certificates and technical details').click();
      await sees(panel, sandbox.subject);
      const appearance = { x: 70, y: 105, width: 100, height: 25, text: '90,000' };
      const { body } = await admin.sign(signed.bytes, { appearance });
      await drop(page, zone, signed.name, await admin.download(body.id));
      await sees(panel, /^Page 1: \d+ by \d+ points/);
      await sees(panel, /^Do not rely on this document yet: signature 1 of 2 .* hides a part/);
      const first = panel.getByRole('region', { name: 'Signature 1 of 2' });
      const earlier = await download(page, button(first, 'Download the PDF as it was then'));
      expect(earlier.bytes.equals(signed.bytes)).toBe(true);
      const report = await download(page, button(panel, 'Download the report'));
      expect(report.name).toBe('contract-signed-report.pdf');
      expect(textLines(report.bytes)).toContain('Signature 1 of 2: Not confirmed');
      await page.setViewportSize(PHONE);
      await expectAccessible(page);

      const enveloped = await admin.sign(await admin.download(body.id), {
        format: 'cades',
        packaging: 'enveloping',
      });
      await drop(page, zone, 'contract.pdf.p7m', await admin.download(enveloped.body.id));
      const inside = panel.getByRole('region', { name: 'Signature 1 of 3' });
      const enclosed = await download(page, button(inside, 'Download the PDF as it was then'));
      expect(enclosed.bytes.equals(signed.bytes)).toBe(true);
    });

    it('signs several files as one container, and gives each back', async () => {
      const page = await open('/try-it');
      const chooser = page.waitForEvent('filechooser');
      await page.getByRole('button', { name: 'Drop a file to sign' }).click();
      const fileOf = (name: string) => ({
        name,
        mimeType: 'text/plain',
        buffer: Buffer.from(name),
      });
      await (await chooser).setFiles(['a.txt', 'b.txt'].map(fileOf));
      await sees(page, 'a.txt and 1 more');
      await button(page, 'Sign').click();
      const signed = await download(page);
      expect(signed.name).toBe('a.txt.asice');

      await drop(
        page,
        page.getByRole('button', { name: 'Drop a signed file to verify' }),
        signed.name,
        signed.bytes,
      );
      const saving = page.waitForEvent('download');
      await button(page, 'Download b.txt').click();
      expect((await saving).suggestedFilename()).toBe('b.txt');
    });

    it('asks for a password and a one-time code when they are needed', async () => {
      const { id } = await admin.create('/v1/credentials', {
        kind: 'sandbox',
        keyType: 'ec',
        otp: true,
      });
      const input = await qpdfRewrite(samplePdf(), [
        '--encrypt',
        'open-sesame',
        'owner',
        '256',
        '--',
      ]);
      const page = await open('/try-it', { refusals: [422] });
      await pick(
        page,
        page.getByRole('button', { name: 'Drop a file to sign' }),
        'locked.pdf',
        input,
      );
      await button(page, 'Sign').click();
      await field(page, "The PDF's password").fill('open-sesame');
      await field(page, 'Credential').selectOption(id);
      await button(page, 'Send a code').click();
      const code = /\d+/.exec(await page.getByText("The sandbox's code is").innerText())![0];
      await field(page, 'One-time code').fill(code);
      expect(await page.locator('pre').first().innerText()).not.toMatch(
        RegExp(`open-sesame|=${code}`),
      );
      await button(page, 'Sign').click();
      const signed = await download(page);
      await expectSoundSignature(input, signed.bytes, 'open-sesame');

      const panel = page.getByRole('region', { name: 'Verify a PDF' });
      await drop(page, panel.getByRole('button', { name: /Drop/ }), signed.name, signed.bytes);
      await field(panel, "The PDF's password").fill('open-sesame');
      await button(panel, 'Verify').click();
      await sees(panel, /^Nothing in what it covers/);
    });

    it("gives a curl line that works in a shell, whatever the file's name and the reason", async () => {
      const [name, reason, input] = [
        `it's $(echo a);b,"c".pdf`,
        `@it's \`echo\` $HOME;type=x`,
        samplePdf(),
      ];
      const page = await open('/try-it');
      await drop(page, page.getByRole('button', { name: 'Drop a file to sign' }), name, input);
      await field(page, 'Reason').fill(reason);
      const line = await page.locator('pre').first().innerText();
      expect(line).toContain(`curl -sS ${url}/v1/signatures`);

      const folder = await temporaryFolder();
      const cwd = folder.path;
      onTestFinished(() => folder.remove());
      await writeFile(join(cwd, name), input);
      const env = { PATH: process.env.PATH, KEY: admin.secret };
      await promisify(execFile)('sh', ['-c', line], { cwd, env });
      const document = { content: await readFile(join(cwd, `signed-${name}`), 'base64') };
      expect((await admin.post('/v1/verifications', { document })).body.signatures).toMatchObject([
        { reason },
      ]);
    });
  });
}
