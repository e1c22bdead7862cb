import { expect, it, onTestFinished } from 'vitest';
import { createTenant } from '../support/api-client.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { startStack } from '../support/stack.js';
import {
  CHAOS_TIMEOUT_MS,
  expectBooksToBalance,
  expectLoadAtEveryFault,
  expectOneSignaturePerDocument,
  expectProcessesUnharmed,
  runChaos,
} from './chaos-run.js';

const SAMPLE_EVERY = 40;

it(
  'signs everything with a local key, whatever crashes',
  { timeout: CHAOS_TIMEOUT_MS },
  async () => {
    const stack = await startStack({ apis: 2, workers: 2 });
    onTestFinished(() => stack.stop());
    const tenants = await Promise.all([1, 2, 3, 4].map(() => createTenant(stack)));

    const run = await runChaos(stack, tenants, { outrunsClients: true });

    expect.soft(run.rows.filter(({ status }) => status !== 'DONE')).toEqual([]);
    const remade = new Set(run.rows.filter(({ lapses }) => lapses > 0).map(({ id }) => id));
    for (const held of [run.heldByKilled, run.heldByFrozen]) {
      const wasRemade = held.some(({ signatureId }) => remade.has(signatureId));
      expect.soft(wasRemade, 'a struck worker had work in hand').toBe(true);
    }
    expectLoadAtEveryFault(run);
    expectOneSignaturePerDocument(run);
    await expectBooksToBalance(run);

    const sample = run.sent
      .filter(({ format }) => format === 'pades')
      .flatMap(({ tenant, inputs, ids }) => ids.map((id, i) => ({ tenant, id, pdf: inputs[i]! })))
      .filter(({ id }, i) => i % SAMPLE_EVERY === 0 || remade.has(id));
    for (const { tenant, id, pdf } of sample) {
      await expectSoundSignature(pdf, await tenant.download(id));
    }
    await expectProcessesUnharmed(run);
  },
);
