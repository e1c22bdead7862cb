import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { createTenant, type Tenant } from '../support/api-client.js';
import type { Stack } from '../support/stack.js';
import { type Receiver, startReceiver } from '../support/webhook-receiver.js';
import { millisecondsOf } from './figures.js';

const ORGANIZATIONS = 5000;
const DELIVERIES_EACH = 40;
/** So many calls hang before the quiet organization's event. */
const HANGING = 500;
const GIVE_UP_MS = 60_000;

function subscribe(tenant: Tenant, { url }: Receiver) {
  return tenant.create('/v1/webhooks', { url, events: ['signature.completed'] });
}

/** Gives up in silence, so that a miss is a figure. */
async function arrivalOf(count: number, { received }: Receiver) {
  const end = performance.now() + GIVE_UP_MS;
  while (received.length < count && performance.now() < end) await sleep(10);
}

/** Copies one real delivery. The copies are sent like it, each in the turn of its organization. */
async function addBacklog(stack: Stack, receiver: Receiver) {
  const original = await createTenant(stack);
  await subscribe(original, receiver);
  await original.signHash();
  await arrivalOf(1, receiver);
  await stack.sql(
    `WITH noisy AS (
       INSERT INTO organizations (id, name, tier)
       SELECT 'org_' || n, 'Noisy', 'free' FROM generate_series(1, $2) n RETURNING id
     ), copies AS (
       INSERT INTO deliveries
         (id, organization_id, workspace_id, channel, event_id, type, subject_id, created_at)
       SELECT 'dlv_' || noisy.id || '_' || n, noisy.id, workspace_id, channel, event_id, type,
         subject_id, created_at
       FROM deliveries, noisy, generate_series(1, $3) n WHERE workspace_id = $1
       RETURNING id, organization_id, channel, created_at
     )
     INSERT INTO leased_work (id, kind, organization_id, receiver, due_at)
     SELECT id, 'delivery', organization_id, channel, created_at FROM copies`,
    [original.workspaceId, ORGANIZATIONS, DELIVERIES_EACH],
  );
}

/** Times a quiet organization's event behind a backlog whose receivers hang, and then runs `work`. */
export async function besideDueDeliveries<Result>(
  stack: Stack,
  quiet: Tenant,
  work: () => Promise<Result>,
) {
  const [hanging, answering] = [await startReceiver('hang'), await startReceiver()];
  try {
    await addBacklog(stack, hanging);
    await arrivalOf(HANGING, hanging);
    assert.ok(hanging.received.length >= HANGING);
    const { id } = await subscribe(quiet, answering);
    assert.equal((await quiet.signHash()).status, 200);
    const eventMs = await millisecondsOf(() => arrivalOf(1, answering));
    // The idle figure was taken without a webhook.
    await quiet.delete(`/v1/webhooks/${id}`);
    return { eventMs, result: await work() };
  } finally {
    hanging.close();
    answering.close();
  }
}
