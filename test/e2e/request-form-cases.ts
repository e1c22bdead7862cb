import { gzipSync } from 'node:zlib';
import { beforeAll, describe, expect, it } from 'vitest';
import { createTenant, form, type Tenant } from '../support/api-client.js';
import { samplePdf } from '../support/sample-pdfs.js';
import type { Stack } from '../support/stack.js';

const PDF = { 'Content-Type': 'application/pdf' };
const GZIP = { 'Content-Encoding': 'gzip' };
const pdf = samplePdf();
const file = new File([pdf], 'a.pdf');

/** The cases run on the stack of the file that calls this. */
export function describeRequestForms(stack: () => Stack) {
  describe('the forms of a request', () => {
    let tenant: Tenant;
    beforeAll(async () => void (tenant = await createTenant(stack())));

    it('takes one request as the same, whichever way it comes', async () => {
      const key = { 'Idempotency-Key': 'one request' };
      const box = { page: 1, x: 50, y: 60.5, width: 200, height: 60 };
      const json = {
        document: { name: 'a.pdf', reference: 'é 1', content: pdf.toString('base64') },
        format: 'pades',
        level: 'B',
        expiresInSeconds: 600,
        appearance: box,
      };
      const first = await tenant.post('/v1/signatures', json, key);
      expect(first.body).toMatchObject({ status: 'DONE', document: { reference: 'é 1' } });

      const fields = {
        reference: 'é 1',
        format: 'PAdES',
        level: 'b',
        expiresInSeconds: '600',
        appearance: JSON.stringify(box).replace(/[\d.]+/g, '"$&"'),
        credentialId: '',
        metadata: '',
        reason: '',
      };
      const query = new URLSearchParams({ ...fields, name: 'a.pdf' }).toString();
      const encoded = new Response(form({ ...fields, file: [file, new File([], '')] }));
      const multipart = { 'Content-Type': encoded.headers.get('content-type')! };
      const parts = Buffer.from(await encoded.arrayBuffer());
      const ways: [string, unknown, object][] = [
        ['/', { ...json, format: 'PADES' }, {}],
        ['', gzipSync(JSON.stringify(json)), GZIP],
        ['', parts, multipart],
        ['', gzipSync(parts), { ...multipart, 'Content-Encoding': 'GZip' }],
        [`?${query}`, pdf, PDF],
        [`/?${query}`, gzipSync(pdf), { ...PDF, ...GZIP }],
      ];
      for (const [path, body, headers] of ways) {
        const answer = await tenant.post(`/v1/signatures${path}`, body, { ...key, ...headers });
        expect(answer.body).toEqual(first.body);
        expect(answer.headers.get('idempotent-replayed')).toBe('true');
      }
      const other = await tenant.post(`/v1/signatures?${query}&location=Oslo`, pdf, {
        ...key,
        ...PDF,
      });
      expect([other.status, other.body.code]).toEqual([422, 9008]);
    });

    describe('a bare PDF', () => {
      it('is signed, uploaded and verified, and its query reaches no log', async () => {
        const secrets = 'documentPassword=open-sesame';
        const { body } = await tenant.post(`/v1/signatures?include=Content&${secrets}`, pdf, PDF);
        const signed = Buffer.from(body.result.content, 'base64');
        const upload = await tenant.post('/v1/documents?name=b.pdf', signed, PDF);
        expect(upload.body).toMatchObject({ name: 'b.pdf', sha256: body.result.sha256 });
        await tenant.post('/v1/signatures?certificateOtp=open-sesame', pdf, PDF);
        const verified = await tenant.post(`/v1/verifications?${secrets}`, signed, PDF);
        expect(verified.body.signatures).toMatchObject([{ intact: true }]);

        await expect
          .poll(() => stack().apis[0]!.logs())
          .toContain(verified.headers.get('x-request-id'));
        expect(stack().apis[0]!.logs()).not.toContain('sesame');
      });

      it.each([
        ['/v1/signatures?colour=red', 400, 'colour is not a known field'],
        ['/v1/signatures?reason=a&reason=b', 400, 'reason must be given once'],
        ['/v1/webhooks', 415, 'Content-Type must be application/json.'],
        ['/v1/credentials', 415, 'application/json or multipart/form-data'],
      ])('is refused at %s', async (path, status, message) => {
        const answer = await tenant.post(path, pdf, PDF);
        expect([answer.status, answer.body.message]).toEqual([
          status,
          expect.stringContaining(message),
        ]);
      });
    });

    describe('gzip', () => {
      const packed = gzipSync(pdf);

      it('may have several members, and padding after them', async () => {
        const text = Buffer.from(Array.from({ length: 300_000 }, (_, line) => line).join('\n'));
        const members = [text.subarray(0, 99), text.subarray(99)].map((part) => gzipSync(part));
        const sent = Buffer.concat([...members, Buffer.alloc(200_000)]);
        const { body } = await tenant.post('/v1/documents', sent, { ...PDF, ...GZIP });
        expect((await tenant.get(`/v1/documents/${body.id}/content`)).bytes.equals(text)).toBe(
          true,
        );
      });

      it.each([
        ['was cut short', packed.subarray(0, -30)],
        ['was cut short', packed.subarray(0, -1)],
        ['incorrect header check', pdf],
        ['incorrect data check', Buffer.from(packed).fill(0, packed.length - 8, packed.length - 4)],
      ])('is refused with the cause: %s (%#)', async (cause, sent) => {
        const { status, body } = await tenant.post('/v1/documents', sent, { ...PDF, ...GZIP });
        expect([status, body.message]).toEqual([400, expect.stringContaining(cause)]);
      });

      it('is held to the limits by its inflated size', async () => {
        const bomb = gzipSync(JSON.stringify({ name: 'a'.repeat(9 * 2 ** 20) }));
        const limitAt = async (path: string) => (await tenant.post(path, bomb, GZIP)).body.message;
        expect(await limitAt('/v1/webhooks')).toContain('inflated, is 1 MiB');
        expect(await limitAt('/v1/signatures')).toContain('8 MiB');
      });

      it.each(['br', 'deflate', 'gzip, gzip'])(
        'is the only encoding: %s is a 415',
        async (name) => {
          const { status, headers } = await tenant.post(
            '/v1/templates',
            {},
            { 'Content-Encoding': name },
          );
          expect([status, headers.get('accept-encoding')]).toEqual([415, 'gzip']);
        },
      );
    });

    it('takes a trailing slash, and enum values in any case, in queries and lists', async () => {
      const { body } = await tenant.signHash();
      expect((await tenant.get(`/v1/signatures/${body.id}/`)).body.id).toBe(body.id);
      expect((await tenant.get('/v1/signatures/?status=done')).body.data[0].id).toBe(body.id);
      const key = await tenant.create('/v1/api-keys/', { name: 'Bulk', priority: ' BULK ' });
      expect(key).toMatchObject({ name: 'Bulk', priority: 'bulk' });
      const quoted = await tenant.signHash({ expiresInSeconds: '600' });
      expect(quoted.body.message).toContain('86400, and not text');
      const hook = { url: 'https://hooks.example/', events: ['Signature.Failed'], enabled: false };
      expect((await tenant.create('/v1/webhooks', hook)).events).toEqual(['signature.failed']);
      for (const path of ['/healthz/', '/docs', '/docs/', '/dashboard', '/dashboard/']) {
        expect((await tenant.get(path)).status, path).toBe(200);
      }
    });

    it("keeps the place of an empty reference among a batch's files", async () => {
      const sent = form({ file: [file, file], reference: ['', 'second'] });
      const { signatureIds } = (await tenant.post('/v1/signature-batches', sent)).body;
      const ended = await Promise.all(signatureIds.map((id: string) => tenant.ended(id)));
      expect(ended.map(({ document }) => document.reference)).toEqual([null, 'second']);
    });
  });
}
