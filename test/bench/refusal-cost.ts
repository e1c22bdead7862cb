import assert from 'node:assert/strict';
import { type ApiClient, createTenant } from '../support/api-client.js';
import { type Stack, startStack } from '../support/stack.js';
import type { Figure } from './figures.js';
import { offer, signingRequest } from './overload-client.js';
import { cpuMeter } from './meters.js';

async function measure(stack: Stack): Promise<Figure[]> {
  const metered = await cpuMeter(stack);
  async function costOf(client: ApiClient, status: string, queries = ['']) {
    const requests = queries.map((query) => signingRequest(client, query));
    await offer(client, requests, { connections: 16, seconds: 6 });
    const { result, cpuMs } = await metered(() =>
      offer(client, requests, { connections: 16, seconds: 6 }),
    );
    assert.deepEqual(result.counts, { [status]: result.sent });
    return cpuMs / result.sent;
  }

  const roomy = { 'sign-key': 1_000_000, 'sign-org': 1_000_000 };
  const signature = await costOf(await createTenant(stack, { limits: roomy }), '200');
  // A flood of one call would share its refusals. These each get their own.
  const queries = Array.from({ length: 1000 }, (_, number) => `?${number}`);
  const full = await createTenant(stack, { limits: { 'sign-key': 1 } });
  const refusal = await costOf(full, '429', queries);
  return [
    { name: 'CPU of a signature', value: signature, unit: 'ms' },
    { name: 'CPU of a 429', value: refusal, unit: 'ms' },
    { name: '429 to signature', value: (100 * refusal) / signature, unit: '%', atMost: 10 },
  ];
}

/** The same request of an 18 KB PDF, signed and refused. */
export async function measureRefusalCost() {
  const stack = await startStack();
  return measure(stack).finally(() => stack.stop());
}
