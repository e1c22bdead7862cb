import { randomBytes } from 'node:crypto';
import { expect, onTestFinished } from 'vitest';
import { createTenant, type Tenant } from '../support/api-client.js';
import { startCscStandIn } from '../support/csc-stand-in.js';
import { type StackOptions, startStack } from '../support/stack.js';

/** A stack with the remote signer `acme` and its provider, both for the length of one test. */
export async function startRemoteStack(capacity: number, options?: StackOptions) {
  const provider = await startCscStandIn();
  onTestFinished(() => provider.close());
  const signers = [{ name: 'acme', kind: 'csc', url: provider.url, capacity }];
  const stack = await startStack({ ...options, env: { QGW_SIGNERS: JSON.stringify(signers) } });
  onTestFinished(() => stack.stop());

  async function createRemoteTenant() {
    const credential = await provider.addCredential();
    return createTenant(stack, { credential: credential.body('acme') });
  }
  return { stack, provider, createRemoteTenant };
}

/** Answers the ids of so many accepted signatures over new hashes. */
export async function submitHashes(tenant: Tenant, count: number): Promise<string[]> {
  const documents = Array.from({ length: count }, () => ({
    hash: randomBytes(32).toString('hex'),
  }));
  const answer = await tenant.post('/v1/signature-batches', { documents, format: 'raw' });
  expect(answer.status, answer.body.message).toBe(202);
  return answer.body.signatureIds;
}

export async function outcomesOf(tenant: Tenant, ids: string[]) {
  const signatures = await Promise.all(ids.map((id) => tenant.ended(id)));
  return signatures.map(({ status, error }) => error?.name ?? status);
}
