import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import {
  type ApiClient,
  ASYNC,
  createTenant,
  newHash,
  operatorOf,
  type TenantOptions,
} from './api-client.js';
import { type CredentialOptions, type CscStandIn, startCscStandIn } from './csc-stand-in.js';
import { type Stack, startStack } from './stack.js';

/** Long enough for every worker's tick to have had its chance to do the wrong thing. */
export const A_TICK_MS = 1300;

/** Two APIs and two workers, with one provider behind the signers `one` and `four`. */
export class QueueRig {
  stack!: Stack;
  provider!: CscStandIn;

  get operator() {
    return operatorOf(this.stack);
  }

  async tenant(signer: string, options: TenantOptions & { remote?: CredentialOptions } = {}) {
    const remote = await this.provider.addCredential({ keyType: 'ec', ...options.remote });
    const tenant = await createTenant(this.stack, { ...options, credential: remote.body(signer) });
    return Object.assign(tenant, { remote });
  }

  pause = (signer: string) => this.operator.post(`/admin/v1/signers/${signer}/pause`);
  resume = (signer: string) => this.operator.post(`/admin/v1/signers/${signer}/resume`);

  async status(signer: string) {
    const { data } = (await this.operator.get('/admin/v1/signers')).body;
    return data.find(({ name }: any) => name === signer);
  }

  /** Has so many hashes accepted, one after another, by each API in turn. */
  async enqueue(client: ApiClient, count: number, options: object = {}) {
    const accepted: { id: string; hash: string }[] = [];
    for (let i = 0; i < count; i++) {
      const hash = newHash();
      const { status, body } = await client
        .at(this.stack.apis[i % 2]!)
        .signHash(options, ASYNC, hash);
      expect(status, body.message).toBe(202);
      accepted.push({ id: body.id, hash });
    }
    return accepted;
  }

  async allEnded(client: ApiClient, accepted: { id: string }[]) {
    const ended = [];
    for (const { id } of accepted) ended.push(await client.ended(id));
    return ended;
  }

  /** The order in which the provider saw these groups' hashes, as the groups' names. */
  callOrder(groups: Record<string, { hash: string }[]>) {
    const nameOf = (hash: string) =>
      Object.keys(groups).find((name) => groups[name]!.some((each) => each.hash === hash));
    return this.provider.calls.map(({ hash }) => nameOf(hash)).join('');
  }

  /** Makes waiting signatures as they would be so many seconds later. */
  async age(accepted: { id: string }[], seconds: number) {
    const values = [accepted.map(({ id }) => id), `${seconds} seconds`];
    await this.stack.sql(
      `WITH moved AS (
         UPDATE backlog
         SET accepted_at = accepted_at - $2::interval, expires_at = expires_at - $2::interval
         WHERE signature_id = ANY ($1)
       )
       UPDATE signatures
       SET created_at = created_at - $2::interval, expires_at = expires_at - $2::interval
       WHERE id = ANY ($1)`,
      values,
    );
  }
}

/** Starts a rig for the file, and leaves each test an idle one. */
export function useQueueRig() {
  const rig = new QueueRig();
  beforeAll(async () => {
    rig.provider = await startCscStandIn();
    const signers = Object.entries({ one: 1, four: 4 }).map(([name, capacity]) => ({
      name,
      capacity,
      kind: 'csc',
      url: rig.provider.url,
    }));
    const env = { QGW_SIGNERS: JSON.stringify(signers) };
    rig.stack = await startStack({ apis: 2, workers: 2, env });
  });
  afterEach(async () => {
    rig.provider.behave('all', 'ok');
    rig.provider.release();
    rig.provider.delayMs = 0;
    await Promise.all(['one', 'four', 'software'].map(rig.resume));
    const waiting = () => rig.stack.sql(`SELECT id FROM signatures WHERE status = 'WAIT_SIGN'`);
    await expect.poll(waiting, { timeout: 30_000 }).toEqual([]);
    rig.provider.maxOpen = 0;
  });
  afterAll(async () => {
    await rig.stack?.stop();
    await rig.provider?.close();
  });
  return rig;
}
