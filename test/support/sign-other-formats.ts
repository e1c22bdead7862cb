import { expect } from 'vitest';
import type { Tenant } from './api-client.js';

const ORDER = Buffer.from('<order>100</order>');

/** Signs XML as XAdES and as a .p7m with the tenant's key, wherever that is kept. */
export async function expectSignsXmlAndP7m(tenant: Tenant) {
  for (const options of [{ format: 'xades' }, { format: 'cades', packaging: 'enveloping' }]) {
    const { body } = await tenant.sign(ORDER, options);
    expect(body.status, body.message).toBe('DONE');
    const document = { content: (await tenant.download(body.id)).toString('base64') };
    const { body: report } = await tenant.post('/v1/verifications?include=content', { document });
    expect(report).toMatchObject({
      signatures: [{ format: options.format, intact: true }],
      contents: [{ content: ORDER.toString('base64') }],
    });
  }
}
