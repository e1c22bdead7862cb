import { format, resolveConfig } from 'prettier';

const HEADER = '// Made from the OpenAPI document by `npm run sdk:types`. Do not edit.';

/** The SDK's `api-types.ts`: the tenant's routes, and every schema that they reach. */
export async function renderSdkTypes(document: any, file: string): Promise<string> {
  const reached = new Set<string>();

  function typeOf(schema: any): string {
    if (schema.nullable) return `${typeOf({ ...schema, nullable: false })} | null`;
    if (schema.$ref) {
      const name = schema.$ref.split('/').pop();
      reached.add(name);
      return name;
    }
    const variants = schema.oneOf ?? schema.anyOf;
    if (variants) return `(${variants.map(typeOf).join(' | ')})`;
    if (schema.allOf) return `(${schema.allOf.map(typeOf).join(' & ')})`;
    if (schema.enum) return schema.enum.map((value: unknown) => JSON.stringify(value)).join(' | ');
    if (schema.format === 'byte') return 'Bytes';
    if (schema.type === 'array') return `(${typeOf(schema.items)})[]`;
    if (schema.type === 'object') return objectOf(schema);
    return schema.type === 'integer' ? 'number' : (schema.type ?? 'unknown');
  }

  function objectOf({ properties, required = [], additionalProperties: others }: any): string {
    if (!properties) return `Record<string, ${typeOf(others ?? {})}>`;
    const fields = Object.entries<any>(properties).map(
      ([name, field]) =>
        `${comment(field.description)}"${name}"${required.includes(name) ? '' : '?'}: ${typeOf(field)};`,
    );
    return `{\n${[...fields, ...(others ? ['[other: string]: unknown;'] : [])].join('\n')}\n}`;
  }

  function answerOf({ content }: any): string {
    if (!content) return 'void';
    return content['application/json'] ? typeOf(content['application/json'].schema) : 'Buffer';
  }

  const types: string[] = [];
  const facts: string[] = [];
  for (const { route, path, operation } of routesOf(document)) {
    const { parameters = [], requestBody, responses } = operation;
    const args = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => `${name}: string`);
    if (requestBody) args.push(`body: ${typeOf(requestBody.content['application/json'].schema)}`);
    const query = parameters.filter((parameter: any) => parameter.in === 'query');
    const queryType = objectOf({
      properties: Object.fromEntries(query.map(({ name, schema }: any) => [name, schema])),
    });
    const answer = answerOf(Object.values(responses)[0]);
    types.push(
      `"${route}": { args: [${args.join()}]; query: ${query.length ? queryType : 'unknown'}; answer: ${answer} };`,
    );
    const flags = Object.entries({
      body: requestBody,
      keyed: parameters.some(({ name }: any) => name === 'Idempotency-Key'),
      file: answer === 'Buffer',
    }).flatMap(([flag, isSet]) => (isSet ? `, ${flag}: true` : []));
    facts.push(`"${route}": { class: "${operation['x-class']}"${flags.join('')} },`);
  }

  // A set's iterator also visits what is added meanwhile.
  const declarations = new Map<string, string>();
  for (const name of reached) {
    const schema = document.components.schemas[name];
    const type = typeOf(schema);
    const head = type.startsWith('{') ? `interface ${name}` : `type ${name} =`;
    declarations.set(name, `${comment(schema.description)}export ${head} ${type}`);
  }
  const source = [
    HEADER,
    '/** Bytes, or their base64. */\nexport type Bytes = Uint8Array | Blob | string;',
    ...[...reached].sort().map((name) => declarations.get(name)),
    `export interface Routes {\n${types.join('\n')}\n}`,
    `export const ROUTES = {\n${facts.join('\n')}\n};`,
  ];
  return format(source.join('\n\n'), { ...(await resolveConfig(file)), filepath: file });
}

export function routesOf(document: any) {
  return Object.keys(document.paths)
    .filter((path) => path.startsWith('/v1/'))
    .sort()
    .flatMap((path) =>
      Object.entries<any>(document.paths[path]).map(([method, operation]) => ({
        route: `${method.toUpperCase()} ${path}`,
        path,
        operation,
      })),
    );
}

function comment(text: string | undefined): string {
  return text ? `/** ${text.replaceAll('*/', '*\\/')} */\n` : '';
}
