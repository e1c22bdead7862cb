import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { createTenant } from '../support/api-client.js';
import { samplePdf } from '../support/sample-pdfs.js';
import type { Stack } from '../support/stack.js';
import { Integration, ROOMY_LIMITS } from './integration.js';

const LISTS = [
  '/v1/signatures',
  '/v1/signatures?status=DONE',
  '/v1/signature-batches',
  '/v1/usage',
];

const invoices = (count: number) => Array.from({ length: count }, () => samplePdf({ size: 4000 }));

export type Customer = Awaited<ReturnType<typeof createCustomer>>;

/** An organization with a webhook, and the calls that it makes. */
export async function createCustomer(stack: Stack, credential: object, webhookUrl: string) {
  const tenant = await createTenant(stack, { credential, limits: ROOMY_LIMITS });
  const { secret } = await tenant.create('/v1/webhooks', { url: webhookUrl });
  const client = new Integration(tenant);
  const bulk = new Integration(await tenant.withNewKey({ priority: 'bulk' }));
  let recent = await client.signBatch(invoices(1));
  const sent = { signatures: 1, batches: 1 };

  const read = async (path: string) => assert.equal((await tenant.get(path)).status, 200);
  const anyOf = (all: string[]) => all[Math.floor(Math.random() * all.length)]!;
  async function batch(from: Integration, count: number) {
    recent = await from.signBatch(invoices(count));
    sent.batches++;
  }
  /** The pause between calls in milliseconds, the signatures that one makes, and the call. */
  const habits: [number, number, () => Promise<unknown>][] = [
    [300, 1, () => client.signAsJson(samplePdf({ size: 18_000 }))],
    [12_000, 1, () => client.signAsForm(samplePdf({ size: 1_000_000 }))],
    [6000, 10, () => batch(client, 10)],
    [24_000, 50, () => batch(bulk, 50)],
    [200, 0, () => read(`/v1/signatures/${anyOf(recent)}`)],
    [500, 0, () => client.download(anyOf(recent))],
    [500, 0, () => read(anyOf(LISTS))],
  ];

  return {
    tenant,
    webhookSecret: secret as string,
    sent,
    /**
     * Keeps to a timetable until the signal: after a slow call, it catches up.
     *
     * @param phase From 0 to 1, so that customers do not call in step.
     */
    run: (phase: number, end: AbortSignal) =>
      Promise.all(
        habits.map(async ([everyMs, signatures, call]) => {
          for (let due = performance.now() + phase * everyMs; ; due += everyMs) {
            const waitMs = Math.max(0, due - performance.now());
            await sleep(waitMs, undefined, { signal: end }).catch(() => undefined);
            if (end.aborted) return;
            await call();
            sent.signatures += signatures;
          }
        }),
      ),
  };
}
