import type { OpenAPIObject } from '@nestjs/swagger';

interface Schema {
  $ref?: string;
  type?: string;
  oneOf?: Schema[];
  anyOf?: Schema[];
  required?: string[];
  properties?: Record<string, Schema>;
}

type Parameters = NonNullable<NonNullable<OpenAPIObject['paths'][string]['post']>['parameters']>;

const FILE = { type: 'string', format: 'binary' };
const IMAGE = { ...FILE, description: 'In place of `appearance.image`.' };
const TEXT = { type: 'string' };

const DOCUMENT_FIELDS = ['content', 'document', 'documents'];
const NOT_IN_QUERY = ['file', 'image', 'signature', 'documents'];
const BARE_FILE =
  "With `application/pdf`, the body is the file itself. The form's text fields then go in the " +
  'query, and `name` names the file.';

/** The form parts that replace each JSON field that carries a file. */
const FORM_PARTS: Record<string, Record<string, object>> = {
  content: { file: FILE },
  document: { file: FILE, reference: TEXT },
  signature: { signature: FILE },
  privateKey: { privateKey: FILE },
  certificates: { certificates: { type: 'array', items: FILE } },
  documents: {
    file: { type: 'array', items: FILE },
    reference: { type: 'array', items: TEXT },
    documents: {
      ...TEXT,
      description: 'As in JSON. Each entry without content, id or hash takes the next `file`.',
    },
  },
};

/** Derives each form's schema from that of the JSON body, and adds the bare file. */
export function describeForms(document: OpenAPIObject): void {
  const resolve = (schema: Schema): Schema =>
    (schema.$ref && (document.components?.schemas?.[schema.$ref.split('/').pop()!] as Schema)) ||
    schema;

  for (const operation of Object.values(document.paths).flatMap(({ post, put, patch }) => [
    post,
    put,
    patch,
  ])) {
    const request = operation?.requestBody;
    const content = request && 'content' in request && request.content;
    if (!content || !content['multipart/form-data']) continue;
    const body = resolve(content['application/json']?.schema as Schema);
    const variants = body.oneOf ?? body.anyOf;
    const forms = (variants ?? [body]).map((variant) => formOf(resolve(variant)));
    content['multipart/form-data'] = { schema: variants ? { anyOf: forms } : forms[0] };
    const { properties = {} } = body;
    if (DOCUMENT_FIELDS.some((name) => name in properties)) {
      content['application/pdf'] = { schema: FILE };
      request.description = BARE_FILE;
      operation.parameters = [...(operation.parameters ?? []), ...queryOf(forms[0]!)];
    }
  }
}

/** A form's text fields, as the query of a bare file. The SDK, which sends none, leaves them out. */
function queryOf({ properties = {} }: Schema): Parameters {
  const fields: Record<string, Schema> = { name: TEXT, ...properties };
  // A batch's form has a list of them.
  if (fields.reference) fields.reference = TEXT;
  return Object.entries(fields).flatMap(([name, schema]) => {
    if (NOT_IN_QUERY.includes(name)) return [];
    const isPlain = schema.type !== undefined && !['object', 'array'].includes(schema.type);
    return {
      name,
      in: 'query' as const,
      description: 'Only with an `application/pdf` body.',
      'x-bare-file': true,
      ...(isPlain ? { schema } : { content: { 'application/json': { schema } } }),
    };
  });
}

function formOf({ properties = {}, required = [] }: Schema): Schema {
  const parts = Object.entries(properties).flatMap(([name, property]) =>
    Object.entries(FORM_PARTS[name] ?? { [name]: property }),
  );
  // Where the whole request has a reference, its files have none.
  if (properties.reference) parts.push(['reference', properties.reference]);
  if ('appearance' in properties) parts.push(['image', IMAGE]);
  const { reference, ...unreferenced } = Object.fromEntries(parts);
  return {
    type: 'object',
    // Only a document to be signed or extended has a reference.
    properties:
      ('signature' in properties && !('level' in properties)) ||
      ('recipients' in properties && !properties.reference)
        ? unreferenced
        : Object.fromEntries(parts),
    required: required.map((name) => (DOCUMENT_FIELDS.includes(name) ? 'file' : name)),
  };
}
