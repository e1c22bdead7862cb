import { expect, it, onTestFinished, vi } from 'vitest';
import { ASYNC, createTenant } from '../support/api-client.js';
import { startStack } from '../support/stack.js';

it('expires a signature that was granted just after the last worker died', async () => {
  const stack = await startStack({ workers: 0 });
  onTestFinished(() => stack.stop());
  const tenant = await createTenant(stack);

  await stack.sql(`UPDATE signers SET worker_seen_at = 'infinity'`);
  const { id } = (await tenant.sign(undefined, {}, ASYNC)).body;
  await vi.waitFor(async () => {
    expect((await tenant.get(`/v1/signatures/${id}`)).body.startedAt).toEqual(expect.any(String));
  }, 10_000);
  await stack.sql(
    'UPDATE signers SET worker_seen_at = NULL; UPDATE signatures SET expires_at = now()',
  );

  expect((await tenant.ended(id)).error).toMatchObject({ details: { reason: 'expired' } });
});
