import { expect } from 'vitest';
import { Quillgate } from '#client';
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

/** Signs a batch by a template, as JAdES and in each kind of container, with the tenant's key. */
export async function expectSignsJsonAndContainers(tenant: Tenant) {
  const client = new Quillgate({ url: tenant.url, apiKey: tenant.secret });
  const files = ['a.xml', 'b.xml'].map((name) => ({ name, content: Buffer.from(`<${name}/>`) }));
  const kinds = [
    { format: 'jades' },
    { format: 'asice' },
    { format: 'asics', signatureFormat: 'cades' },
  ] as const;
  const expectSigns = async (kind: (typeof kinds)[number]) => {
    const { id: templateId } = await client.templates.create({ name: kind.format, ...kind });
    const members = await client.batches.wait(await client.batches.create(files, { templateId }));
    expect(members).toMatchObject(files.map(() => ({ status: 'DONE', format: kind.format })));
    for (const [index, { id }] of members.entries()) {
      const { content } = await client.signatures.result(id);
      expect(await client.verify(content, { include: 'content' })).toMatchObject({
        signatures: [{ intact: true, level: 'B' }],
        contents: [{ content: files[index]!.content.toString('base64') }],
      });
    }
  };
  await Promise.all(kinds.map(expectSigns));
}
