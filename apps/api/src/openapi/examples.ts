import type { OpenAPIObject } from '@nestjs/swagger';
import { type Content, nameOf, resolve, routesOf, type Schema } from './operations.js';

const ID = '0195f3a17c4e7b2a9d1e5f6a8b3c4d7e';
const TIME = '2026-01-31T09:30:00.000Z';
const PDF = 'JVBERi0xLjcK';
const DOCUMENT = { name: 'contract.pdf', reference: 'contract-1042', content: PDF };

/** The prefix of an id, by a word in the name of its field or schema. The first match counts. */
const ID_PREFIXES = Object.entries({
  requesttemplate: 'srt',
  recipientfield: 'fld',
  delivery: 'dlv',
  event: 'evt',
  batch: 'batch',
  signature: 'sig',
  subject: 'sig',
  credential: 'cred',
  key: 'key',
  document: 'doc',
  verification: 'ver',
  template: 'tpl',
  webhook: 'wh',
  workspace: 'ws',
  organization: 'org',
});

/** The example of a text field, by its name. */
const TEXTS: Record<string, string> = {
  name: 'Contracts',
  url: 'https://example.com/quillgate',
  subject: 'CN=Example Ltd',
  signer: 'software',
  sha256: '9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08',
  contentType: 'application/pdf',
  email: 'owner@example.com',
};

/** By a schema's name, the fields to show where those that it requires make a poor example. */
const FIELDS: Record<string, object> = {
  NewSignature: { document: DOCUMENT, reason: 'Approved', metadata: { order: '1042' } },
  NewBatch: { documents: [{ ...DOCUMENT, metadata: { order: '1042' } }], priority: 'bulk' },
  NewSigningRequestTemplate: {
    name: 'Lease',
    documents: [{ name: 'lease.pdf', content: PDF }],
    roles: [
      { name: 'Tenant', fields: [{ type: 'signature', x: 50, y: 700, width: 200, height: 60 }] },
    ],
  },
  NewSignatureExtension: { document: DOCUMENT, level: 'LTA' },
  NewVerification: { document: { content: PDF } },
  SignatureChanges: { metadata: { order: '1042' } },
  Batch: { status: 'DONE', failed: 0, cancelled: 0, expired: 0, reused: 0, completedAt: TIME },
  Signature: {
    status: 'DONE',
    metadata: { order: '1042' },
    certificate: { subject: TEXTS.subject, notAfter: TIME, sha256: TEXTS.sha256 },
    document: { name: DOCUMENT.name, reference: null, size: 18_211, sha256: TEXTS.sha256 },
    startedAt: TIME,
    completedAt: TIME,
    result: {
      url: `/v1/signatures/sig_${ID}/content`,
      contentType: TEXTS.contentType,
      size: 27_340,
      sha256: TEXTS.sha256,
    },
  },
};

/** What differs in the example of a 202. */
const WAITING: Record<string, object> = {
  Batch: { status: 'WAIT_SIGN', done: 0, completedAt: null },
  Signature: { status: 'WAIT_SIGN', certificate: null, completedAt: null, result: null },
};

/** Gives every JSON request and response an example, made from its schema. */
export function addExamples(document: OpenAPIObject): void {
  const add = (content: Content | undefined, status?: string): void => {
    const json = content?.['application/json'];
    if (!json?.schema) return;
    const waiting = status === '202' && WAITING[nameOf(json.schema) ?? ''];
    json.example ??= { ...(exampleOf(document, json.schema) as object), ...waiting };
  };
  for (const { operation } of routesOf(document)) {
    add(operation.requestBody?.content);
    for (const [status, { content }] of Object.entries(operation.responses)) add(content, status);
  }
}

/** An object has its required fields. `owner` names the schema or field that holds the value. */
export function exampleOf(document: OpenAPIObject, given: Schema, field = '', owner = ''): unknown {
  const schema = resolve(document, given);
  if (schema.nullable ?? schema.anyOf?.some(({ nullable }) => nullable)) return null;
  const variant = (schema.oneOf ?? schema.anyOf ?? schema.allOf)?.[0];
  if (variant) return exampleOf(document, variant, field, owner);
  if (schema.enum) return schema.enum[0];
  switch (schema.type) {
    case 'string':
      return textOf(schema, field, owner);
    case 'integer':
    case 'number':
      return schema.minimum ?? 1;
    case 'boolean':
      return true;
    case 'array':
      return [exampleOf(document, schema.items ?? {}, field, owner)];
    default: {
      const { required = [], properties = {}, additionalProperties: others } = schema;
      const name = nameOf(given) ?? field;
      const fields = required.map((key) => [
        key,
        exampleOf(document, properties[key] ?? (others as Schema), key, name),
      ]);
      return { ...(Object.fromEntries(fields) as object), ...FIELDS[name] };
    }
  }
}

function textOf({ format }: Schema, field: string, owner: string): string {
  if (format === 'date-time') return TIME;
  if (format === 'date') return TIME.slice(0, 10);
  if (format === 'byte') return PDF;
  const kind = (field === 'id' ? owner : /^(.+)Ids?$/.exec(field)?.[1])?.toLowerCase();
  const prefix = ID_PREFIXES.find(([word]) => kind?.includes(word))?.[1];
  return prefix ? `${prefix}_${ID}` : (TEXTS[field] ?? field);
}
