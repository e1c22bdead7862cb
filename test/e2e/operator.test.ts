import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { ApiClient, createTenant, operatorOf } from '../support/api-client.js';
import { type Stack, startStack } from '../support/stack.js';

const ORGANIZATIONS = '/admin/v1/organizations';

let stack: Stack;
let operator: ApiClient;
beforeAll(async () => {
  stack = await startStack({ workers: 0 });
  operator = operatorOf(stack);
});
afterAll(() => stack.stop());

async function newTenant() {
  const tenant = await createTenant(stack, { credential: null });
  return Object.assign(tenant, { path: `${ORGANIZATIONS}/${tenant.organizationId}` });
}

const idsOf = (page: any) => page.data.map((each: any) => each.id);

describe('the operator', () => {
  it('lists organizations, newest first', async () => {
    const [older, newer] = [await newTenant(), await newTenant()];
    const { body: first } = await operator.get(`${ORGANIZATIONS}?limit=1`);
    const { body: next } = await operator.get(`${ORGANIZATIONS}?limit=1&after=${first.nextCursor}`);
    expect([first, next].flatMap(idsOf)).toEqual([newer.organizationId, older.organizationId]);
  });

  it("suspends an organization, and shows in that organization's audit log", async () => {
    const tenant = await newTenant();
    await operator.patch(tenant.path, { suspended: true });
    expect((await tenant.get('/v1/me')).status).toBe(403);
    await operator.patch(tenant.path, { suspended: false, limits: { backlog: 20 } });
    expect((await tenant.get('/v1/audit-events')).body.data[0]).toMatchObject({
      actor: { type: 'operator' },
      action: 'organization.changed',
      changes: { suspended: false, limits: { backlog: 20 } },
    });
  });

  it("issues, lists and revokes keys in any of one organization's workspaces", async () => {
    const [tenant, other] = [await newTenant(), await newTenant()];
    const second = await tenant.create('/v1/workspaces', { name: 'Second' });
    const keys = `${tenant.path}/api-keys`;
    const issued = await operator.create(keys, { name: 'Rescue', role: 'admin' });
    const rescue = new ApiClient(tenant.url, issued.secret);
    expect((await rescue.get('/v1/me')).body.workspace.id).toBe(tenant.workspaceId);

    const { workspaceId, apiKeyId } = other;
    expect((await operator.post(keys, { name: 'Astray', workspaceId })).status).toBe(404);
    expect((await operator.delete(`${keys}/${apiKeyId}`)).status).toBe(404);
    expect((await operator.delete(`${keys}/${issued.id}`)).status).toBe(204);
    expect((await rescue.get('/v1/me')).status).toBe(401);
    expect(idsOf((await operator.get(keys)).body)).toEqual([second.apiKey.id, tenant.apiKeyId]);
  });

  it('deletes an organization: a 404 at once, and erased by the next worker', async () => {
    const [tenant, other] = [await newTenant(), await newTenant()];
    expect((await operator.delete(tenant.path)).status).toBe(204);
    const answers = await Promise.all([
      operator.get(tenant.path),
      operator.patch(tenant.path, { suspended: false }),
      operator.delete(tenant.path),
      operator.get(`${tenant.path}/api-keys`),
      operator.post(`${tenant.path}/api-keys`, { name: 'Late' }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([404, 404, 404, 404, 404]);
    expect((await tenant.get('/v1/me')).status).toBe(401);
    expect(idsOf((await operator.get(ORGANIZATIONS)).body)).not.toContain(tenant.organizationId);

    const row = () =>
      stack.sql('SELECT suspended FROM organizations WHERE id = $1', [tenant.organizationId]);
    expect(await row()).toEqual([{ suspended: true }]);
    await stack.startWorker();
    await vi.waitFor(async () => expect(await row()).toEqual([]), 30_000);
    expect((await other.get('/v1/audit-events')).body.data).toHaveLength(3);
  });
});
