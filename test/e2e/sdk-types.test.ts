import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { renderSdkTypes, routesOf } from '../support/sdk-types.js';
import { startStack } from '../support/stack.js';

const SOURCE = resolve(import.meta.dirname, '../../libs/client/src');
const TYPES = join(SOURCE, 'api-types.ts');
let document: any;

beforeAll(async () => {
  const stack = await startStack({ workers: 0 });
  document = await fetch(`${stack.apis[0]!.url}/openapi.json`)
    .then((answer) => answer.json())
    .finally(stack.stop);
});

it("has the OpenAPI document's types: `npm run sdk:types` refreshes them", async () => {
  await expect(await renderSdkTypes(document, TYPES)).toMatchFileSnapshot(TYPES);
});

it("has a method for each of a tenant's routes", () => {
  const code = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts') && name !== 'api-types.ts')
    .map((name) => readFileSync(join(SOURCE, name), 'utf8'))
    .join();
  const routes = routesOf(document).map(({ route }) => route);
  expect(routes).toContain('POST /v1/signatures');
  expect(routes.filter((route) => !code.includes(`'${route}'`))).toEqual([]);
});
