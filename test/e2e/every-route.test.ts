import fc from 'fast-check';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import {
  ApiClient,
  createTenant,
  newHash,
  operatorOf,
  type Tenant,
} from '../support/api-client.js';
import { type IdentityProvider, startIdentityProvider } from '../support/identity-provider.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { createRequest, holderOf, inline, linkOf } from '../support/signing-request-rig.js';
import { type Stack, startStack } from '../support/stack.js';
import { ALLOW_RECEIVER, type Receiver, startReceiver } from '../support/webhook-receiver.js';

interface Route {
  method: string;
  path: string;
  operation: any;
}

/** From the docs, not from the product's own declarations. */
const ADMIN_ONLY = [
  /^(POST|PUT|PATCH|DELETE) \/v1\/(organization|workspaces|settings|api-keys)/,
  /^(POST|PUT|DELETE) \/v1\/credentials(\/\{id\})?$/,
  /^GET \/v1\/audit-events/,
];

/** Bodies that pass validation, so that a request gets as far as the id. */
const GOOD_BODIES: Record<string, object> = {
  'PUT /v1/credentials/{id}': { kind: 'sandbox', keyType: 'ec' },
  'PUT /v1/signing-request-templates/{id}': {
    name: 'a',
    documents: [inline(samplePdf())],
    roles: [{ name: 'a' }],
  },
  'PUT /v1/templates/{id}': { name: 'a' },
  'PUT /v1/workspaces/{id}': { name: 'a' },
};

let stack: Stack;
let receiver: Receiver;
let provider: IdentityProvider;
let document: any;
let routes: Route[];
let owner: Tenant;
/** For each collection, the id of one of the owner's. */
let ids: Record<string, string>;

const nameOf = ({ method, path }: Route) => `${method} ${path}`;
const tenantRoutes = () => routes.filter(({ path }) => path.startsWith('/v1/'));

function pathOf(template: string) {
  return template.replace(/([\w-]+)\/\{\w+\}/g, (_, collection) => {
    expect(ids, 'an id for each collection').toHaveProperty([collection]);
    return `${collection}/${ids[collection]}`;
  });
}

function send(client: ApiClient, route: Route, body?: unknown, query = '') {
  const fallback = route.operation.requestBody && (GOOD_BODIES[nameOf(route)] ?? {});
  return client.call(route.method, pathOf(route.path) + query, body ?? fallback);
}

async function clientFor({ path }: Route) {
  if (path.startsWith('/admin/')) return operatorOf(stack);
  if (!path.startsWith('/signing/')) return owner;
  return holderOf(
    await linkOf(owner, await createRequest(owner, { credentialId: ids.credentials })),
    owner,
  );
}

async function unlimitedTenant() {
  const { limits } = (await (await createTenant(stack, { credential: null })).get('/v1/me')).body;
  const rates = Object.keys(limits).filter((name) => /-(key|org)/.test(name));
  return createTenant(stack, { limits: Object.fromEntries(rates.map((name) => [name, 100_000])) });
}

beforeAll(async () => {
  const QGW_TRUSTED_LISTS = JSON.stringify([{ name: 'eu', signers: [newHash()] }]);
  stack = await startStack({ apis: 2, env: { ...ALLOW_RECEIVER, QGW_TRUSTED_LISTS } });
  owner = await unlimitedTenant();
  document = (await owner.get('/openapi.json')).body;
  routes = Object.entries<any>(document.paths)
    .filter(([path]) => !['/healthz', '/readyz'].includes(path))
    .flatMap(([path, item]) =>
      Object.entries(item).map(([method, operation]) => ({
        method: method.toUpperCase(),
        path,
        operation,
      })),
    );
  const batch = { documents: [{ hash: newHash() }] };
  const detached = { document: { content: 'YQ==' }, signature: 'YQ==' };
  const request = await createRequest(owner);
  const template = { name: 'a', signingRequestId: request.id };
  ids = {
    'signing-requests': request.id,
    recipients: request.recipients[0].id,
    'signing-request-templates': (await owner.create('/v1/signing-request-templates', template)).id,
    signatures: (await owner.sign()).body.id,
    'signature-batches': (await owner.post('/v1/signature-batches', batch)).body.id,
    documents: (await owner.create('/v1/documents', { content: samplePdf().toString('base64') }))
      .id,
    verifications: (await owner.post('/v1/verifications', detached)).body.id,
    templates: (await owner.create('/v1/templates', { name: 'a' })).id,
    credentials: owner.credential.id,
    'api-keys': (await owner.withNewKey()).apiKeyId,
    workspaces: owner.workspaceId,
    organizations: owner.organizationId,
    signers: 'software',
    'trusted-lists': 'eu',
  };
  GOOD_BODIES['PUT /v1/settings'] = { defaultCredentialId: owner.credential.id };
  provider = await startIdentityProvider(owner.url);
  await provider.setUp(owner, owner.organizationId);
  receiver = await startReceiver();
  const hook = (GOOD_BODIES['PUT /v1/webhooks/{id}'] = { url: receiver.url });
  ids.webhooks = (await owner.create('/v1/webhooks', hook)).id;
  ids.deliveries = (await owner.post(`/v1/webhooks/${ids.webhooks}/test`)).body.id;
  await owner.signHash({ callback: hook });
  const callbackId = async () => (await owner.get('/v1/callback-deliveries')).body.data[0]?.id;
  ids['callback-deliveries'] = await vi.waitUntil(callbackId, { timeout: 15_000 });
});
afterAll(async () => {
  await stack?.stop();
  receiver?.close();
  provider?.stop();
});

it('answers 401 on every route to a call without its own kind of bearer', async () => {
  expect(routes.length).toBeGreaterThan(50);
  for (const route of routes) {
    const otherKind = route.path.startsWith('/admin/') ? owner : operatorOf(stack);
    for (const client of [new ApiClient(owner.url), otherKind]) {
      expect((await send(client, route)).status, nameOf(route)).toBe(401);
    }
  }
});

it("answers 404 on every route to another workspace's id", async () => {
  const stranger = await unlimitedTenant();
  const sibling = new ApiClient(
    owner.url,
    (await owner.create('/v1/workspaces', { name: 'b' })).apiKey.secret,
  );
  for (const route of tenantRoutes().filter(({ path }) => path.includes('{'))) {
    expect((await send(stranger, route)).status, nameOf(route)).toBe(404);
    if (route.operation['x-access'] === 'key') {
      expect((await send(sibling, route)).status, nameOf(route)).toBe(404);
    }
  }
});

it('answers 403 on every admin-only route to an integration key', async () => {
  const integration = await owner.withNewKey();
  const adminOnly = tenantRoutes().filter(
    (route) =>
      route.operation['x-access'] === 'admin' ||
      ADMIN_ONLY.some((each) => each.test(nameOf(route))),
  );
  expect(adminOnly.length).toBeGreaterThan(15);
  for (const route of adminOnly) {
    expect((await send(integration, route)).body?.code, nameOf(route)).toBe(9003);
  }
});

/** A body that changes something, for the paths where a new name does not. */
const EDITS: Record<string, (name: string) => object> = {
  '/v1/credentials/{id}': () => GOOD_BODIES['PUT /v1/credentials/{id}']!,
  '/v1/organization/sso': (name) => ({
    issuer: provider.issuer,
    clientId: owner.organizationId,
    domains: [name],
  }),
  '/v1/settings': (name) => ({ branding: { name } }),
  '/v1/signatures/{id}': (name) => ({ metadata: { name } }),
  '/v1/webhooks/{id}': (name) => ({ url: `${receiver.url}?${name}` }),
};

it('lets exactly one of concurrent saves with one ETag win, on every PUT and PATCH', async () => {
  const saves = routes.filter(({ method }) => ['PUT', 'PATCH'].includes(method));
  expect(saves.length).toBeGreaterThan(15);
  const draft = await createRequest(owner, { draft: true });
  let count = 0;
  // An attached credential needs a key service, and is tested with one.
  for (const route of saves.filter(({ path }) => !path.endsWith('{credentialId}'))) {
    const client = await clientFor(route);
    const path = pathOf(
      route.path.replace(/signing-requests\/\{id\}$/, `signing-requests/${draft.id}`),
    );
    const read = (headers = {}, api = 0) =>
      client.at(stack.apis[api]!).get(path.replace(/\/recipients\/.*/, ''), headers);
    const save = (etag: string, api = 0) => {
      const name = `n${count++}`;
      const body = { ...GOOD_BODIES[nameOf(route)], ...(EDITS[route.path]?.(name) ?? { name }) };
      return client.at(stack.apis[api]!).call(route.method, path, body, { 'If-Match': etag });
    };
    const etag = (await read()).headers.get('etag')!;
    const answers = await Promise.all([0, 1, 0, 1].map((api) => save(etag, api)));
    const outcomes = answers.map(({ status, body }) => `${status} ${body.code ?? ''}`.trim());
    expect(outcomes.sort(), nameOf(route)).toEqual(['200', '412 9013', '412 9013', '412 9013']);

    const winner = answers.find(({ status }) => status === 200)!;
    // Without QGW_PUBLIC_URL, each process puts its own address in links.
    const after = await read({ 'If-None-Match': etag }, answers.indexOf(winner) % 2);
    expect(after.body, nameOf(route)).toEqual(winner.body);
    expect(after.headers.get('etag'), nameOf(route)).toBe(winner.headers.get('etag'));
    expect((await save(winner.headers.get('etag')!)).status, nameOf(route)).toBe(200);
    expect(route.operation.responses).toHaveProperty('412');
  }
});

/** These versions cover the whole resource, or count its edits. */
const VERSIONED_WHOLE = /\/(api-keys|credentials|settings|templates|signing-request)/;

it('changes the version with each editable field, where the version names its fields', async () => {
  const tenant = await createTenant(stack);
  const operator = operatorOf(stack);
  const { id } = await tenant.create('/v1/webhooks', { url: receiver.url });
  const edits: Record<string, [id: string, fields: object]> = {
    '/v1/webhooks/{id}': [
      id,
      { url: `${receiver.url}?b`, events: ['signature.failed'], enabled: false },
    ],
    '/v1/workspaces/{id}': [tenant.workspaceId, { name: 'b' }],
    '/v1/signatures/{id}': [(await tenant.signHash()).body.id, { metadata: { a: 'b' } }],
    '/v1/organization': ['', { name: 'b' }],
    '/admin/v1/organizations/{id}': [
      tenant.organizationId,
      {
        name: 'c',
        tier: 'starter',
        requireSecondFactor: true,
        limits: { backlog: 7 },
        suspended: true,
      },
    ],
  };
  const patches = routes.filter(
    ({ method, path }) => method === 'PATCH' && !VERSIONED_WHOLE.test(path),
  );
  expect(patches.map(({ path }) => path).sort()).toEqual(Object.keys(edits).sort());
  for (const [template, [id, fields]] of Object.entries(edits)) {
    const { $ref } = document.paths[template].patch.requestBody.content['application/json'].schema;
    const { properties } = document.components.schemas[$ref.split('/').pop()];
    const editable = Object.keys(properties).filter(
      (name) => !/^Read-only/.test(properties[name].description),
    );
    expect(editable.sort(), template).toEqual(Object.keys(fields).sort());

    const client = template.startsWith('/admin/') ? operator : tenant;
    const path = template.replace('{id}', id);
    for (const [name, value] of Object.entries(fields)) {
      const seen = { 'If-Match': (await client.get(path)).headers.get('etag')! };
      const save = async () => (await client.patch(path, { [name]: value }, seen)).status;
      expect([await save(), await save()], `${template} ${name}`).toEqual([200, 412]);
    }
  }
});

it('fails no save for a field that moved by itself, but does for a new secret', async () => {
  const operator = operatorOf(stack);
  const organization = pathOf('/admin/v1/organizations/{id}');
  const etag = (await operator.get(organization)).headers.get('etag')!;
  await owner.create('/v1/documents', { content: samplePdf().toString('base64') });
  expect((await operator.get(organization, { 'If-None-Match': etag })).status).toBe(200);
  expect((await operator.patch(organization, { name: 'b' }, { 'If-Match': etag })).status).toBe(
    200,
  );

  const webhook = pathOf('/v1/webhooks/{id}');
  const before = { 'If-Match': (await owner.get(webhook)).headers.get('etag')! };
  await owner.post(`${webhook}/rotate-secret`);
  expect((await owner.patch(webhook, { enabled: false }, before)).status).toBe(412);
});

const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.string({ unit: 'binary' }),
  fc.constantFrom('\0', '\ud800', '', ' ', "'; --", '%', 'a'.repeat(3000), 1e308, -1, 2 ** 31, 0.5),
  fc.constantFrom('0000-01-01', '9999-12-31T23:59:59-23:59', { constructor: null }, [[]], [null]),
);

/** Mostly values that fit a schema, so that a request with one odd value gets past the others. */
function nearly(given: any): fc.Arbitrary<unknown> {
  const ref = given.$ref ?? given.allOf?.[0].$ref;
  const schema = ref ? document.components.schemas[ref.split('/').pop()] : given;
  if (schema.oneOf) return fc.oneof(...schema.oneOf.map(nearly));
  const fitting = (): fc.Arbitrary<unknown> => {
    if (schema.enum) return fc.constantFrom(...schema.enum);
    if (schema.properties) {
      const fields = Object.entries(schema.properties).map(([name, each]) => [name, nearly(each)]);
      return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
    }
    if (schema.items) return fc.array(nearly(schema.items), { maxLength: 2 });
    if (schema.type === 'object')
      return fc.dictionary(fc.string(), nearly(schema.additionalProperties ?? {}), { maxKeys: 2 });
    if (schema.type === 'boolean') return fc.boolean();
    if (['integer', 'number'].includes(schema.type))
      return fc.constantFrom(schema.minimum ?? 1, schema.maximum ?? 1);
    return fc.constantFrom('YQ==', newHash(), '2026-01-01', ...Object.values(ids));
  };
  return fc.oneof({ arbitrary: fitting(), weight: 6 }, odd);
}

it('answers no generated body or query with a 500', async () => {
  // Valid changes to the owner's own organization would end the test early.
  ids.organizations = (await createTenant(stack, { credential: null })).organizationId;
  const seen = new Set<number>();
  for (const route of routes) {
    const { requestBody, parameters = [] } = route.operation;
    const inQuery = parameters.filter((each: any) => each.in === 'query');
    if (!requestBody && inQuery.length === 0) continue;
    const queries = nearly({
      properties: Object.fromEntries(
        inQuery.map((p: any) => [p.name, p.schema ?? p.content['application/json'].schema]),
      ),
    });
    const bodies = requestBody
      ? nearly(requestBody.content['application/json'].schema)
      : fc.constant(undefined);
    const client = await clientFor(route);

    for (const [body, query] of fc.sample(fc.tuple(bodies, queries), { seed: 4, numRuns: 40 })) {
      const pairs = Object.entries(query ?? {}).map(([name, value]): [string, string] => [
        name,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]);
      const search = `?${new URLSearchParams(inQuery.length > 0 ? pairs : []).toString()}`;
      const { status } = await send(client, route, JSON.stringify(body), search);
      expect(status, `${nameOf(route)}${search} ${JSON.stringify(body)}`).toBeLessThan(500);
      seen.add(status);
    }
  }
  expect([...seen]).toEqual(expect.arrayContaining([200, 201, 400, 404]));
  expect(seen).not.toContain(401);
  expect(stack.apis[0]!.logs() + stack.workers[0]!.logs()).not.toContain('"level":"error"');
}, 120_000);
