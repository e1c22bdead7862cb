import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { type ApiClient, createTenant, type TenantOptions } from './api-client.js';
import { type Stack, startStack } from './stack.js';
import { ALLOW_RECEIVER, type Receiver, startReceiver } from './webhook-receiver.js';

type Behaviour = Receiver['answer'];

/** A stack whose clock, the database's `queue_now()`, can be put forward. */
class WebhookRig {
  stack!: Stack;
  readonly receivers: Receiver[] = [];

  tenant(options: TenantOptions = {}) {
    return createTenant(this.stack, { limits: { 'secret-rotate-key': 10 }, ...options });
  }

  async receiver(answer?: Behaviour) {
    const receiver = await startReceiver(answer);
    this.receivers.push(receiver);
    return receiver;
  }

  /** A new webhook with a receiver of its own. */
  async subscribe(client: ApiClient, answer?: Behaviour, settings: object = {}) {
    const receiver = await this.receiver(answer);
    const { id, secret } = await client.create('/v1/webhooks', { url: receiver.url, ...settings });
    const path = `/v1/webhooks/${id}`;
    const log = async (query = ''): Promise<any[]> =>
      (await client.get(`${path}/deliveries${query}`)).body.data;
    /** Its newest delivery, once that has so many attempts. */
    const attempted = (count: number) =>
      vi.waitFor(
        async () => {
          const [newest] = await log();
          expect(newest?.attempts).toHaveLength(count);
          return newest;
        },
        { timeout: 20_000, interval: 30 },
      );
    return Object.assign(receiver, { id, secret: secret as string, path, log, attempted });
  }

  async advanceTo(time: string | number) {
    await this.stack.sql('UPDATE test_clock SET lead = $1 - clock_timestamp()', [new Date(time)]);
  }

  async advance(interval: string) {
    await this.stack.sql('UPDATE test_clock SET lead = lead + $1', [interval]);
  }

  /** Waits until every event is drained, and no delivery is due or open. */
  async settled() {
    const unsettled = () =>
      this.stack.sql(
        `SELECT FROM events WHERE drained_at IS NULL
         UNION ALL SELECT FROM credentials WHERE next_warning_at <= queue_now()
         UNION ALL SELECT FROM leased_work
         WHERE kind = 'delivery' AND (state <> 'waiting' OR due_at <= queue_now())`,
      );
    await expect.poll(unsettled, { timeout: 20_000 }).toEqual([]);
  }
}

export function useWebhookRig(workers = 1) {
  const rig = new WebhookRig();
  beforeAll(async () => {
    rig.stack = await startStack({ workers, env: ALLOW_RECEIVER });
    await rig.stack.sql(
      `CREATE TABLE test_clock AS SELECT interval '0' AS lead;
       CREATE OR REPLACE FUNCTION queue_now() RETURNS timestamptz LANGUAGE sql
       AS $$ SELECT date_trunc('milliseconds', clock_timestamp() + lead) FROM test_clock $$`,
    );
  });
  // A closed receiver's port may go to another test, so nothing is left that would call it.
  afterEach(async () => {
    await rig.stack.sql(`DELETE FROM callbacks; DELETE FROM webhooks`);
    await rig.stack.sql(`DELETE FROM deliveries`);
    for (const receiver of rig.receivers.splice(0)) receiver.close();
  });
  afterAll(() => rig.stack?.stop());
  return rig;
}
