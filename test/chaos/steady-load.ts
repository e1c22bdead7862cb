import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished } from 'vitest';
import { RetryingClient } from '../support/retrying-client.js';
import { Load } from './load.js';
import { Observer, until } from './observer.js';
import type { startRemoteStack } from './remote-stack.js';

const ROUND_EVERY_MS = 400;
const ENOUGH_WAITING = 40;

/**
 * Keeps the provider busy while `disturb` runs. Then every request must have been accepted once,
 * and signed once. `untilBusy` waits until new signatures have ended and others are under way.
 * The load pauses while enough signatures wait; `sendNow` sends a round all the same.
 */
export async function expectLoadToSurvive(
  { stack, provider, createRemoteTenant }: Awaited<ReturnType<typeof startRemoteStack>>,
  disturb: (untilBusy: () => Promise<void>, sendNow: () => void) => Promise<void>,
) {
  provider.delayMs = 200;
  const client = new RetryingClient(stack.apis);
  const observer = new Observer(stack);
  onTestFinished(async () => {
    client.close();
    await observer.close();
  });
  const load = new Load(client, await Promise.all([1, 2].map(createRemoteTenant)));

  async function untilBusy() {
    const since = new Date();
    await until('load is in flight', async () => {
      const { waiting, ended } = await observer.count(since);
      return ended > 0 && waiting >= 5 && provider.open > 1;
    });
  }
  const over = new AbortController();
  async function feed() {
    while (!over.signal.aborted) {
      if ((await observer.count()).waiting < ENOUGH_WAITING) load.send(1);
      await sleep(ROUND_EVERY_MS);
    }
  }
  const sendNow = () => void load.send(1);
  await Promise.all([feed(), disturb(untilBusy, sendNow).finally(() => over.abort())]);

  provider.delayMs = 0;
  const sent = await load.answered();
  await until('every signature has ended', async () => (await observer.count()).waiting === 0);
  const rows = await stack.sql('SELECT id, status, error FROM signatures');
  const allowed = [200, 202, 409, 429, 503, 'network error'];
  expect.soft(client.attempts.filter((it) => !allowed.includes(it))).toEqual([]);
  expect.soft(sent.map(({ answer }) => answer).filter(({ status }) => status > 202)).toEqual([]);
  expect.soft(rows.filter(({ status }) => status !== 'DONE')).toEqual([]);
  expect.soft(rows.map(({ id }) => id).sort()).toEqual(sent.flatMap(({ ids }) => ids).sort());
  expect.soft(provider.requests.signHash, 'signing calls').toBe(rows.length);
  return client.attempts;
}
