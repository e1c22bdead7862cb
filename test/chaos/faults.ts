import type { RoleProcess, Stack } from '../support/stack.js';
import type { Load } from './load.js';
import { type HeldSlot, type Observer, until } from './observer.js';

const ROUNDS_PER_FAULT = 8;
const WAVE_MS = 5000;
const BACKLOG = 20;

export interface Havoc {
  /** When each fault had taken hold. */
  struckAt: Record<string, Date>;
  heldByKilled: HeldSlot[];
  heldByFrozen: HeldSlot[];
}

export interface Aim {
  /** Which slots a worker should hold when it is killed or frozen. */
  isWorthLosing?: (slot: HeldSlot) => boolean;
  /** The signer is faster than the clients, so that a fault could fall on an empty queue. */
  outrunsClients?: boolean;
}

/** Sends 1,500 signatures or more in waves, and strikes each wave with one fault once it is under way. */
export async function strikeInTurn(
  stack: Stack,
  load: Load,
  observer: Observer,
  { isWorthLosing = () => true, outrunsClients = false }: Aim,
): Promise<Havoc> {
  const [killed, frozen] = stack.workers as [RoleProcess, RoleProcess];
  const api = stack.apis[1]!;
  const struckAt: Havoc['struckAt'] = {};

  async function underLoad<Result>(fault: string, strike: () => Result | Promise<Result>) {
    const since = new Date();
    load.send(ROUNDS_PER_FAULT);
    let sentAt = Date.now();
    await until(`load is in flight for "${fault}"`, async () => {
      const { waiting, ended } = await observer.count(since);
      // A wave can be signed as fast as it arrives, with never enough waiting.
      if (waiting === 0 && Date.now() - sentAt > WAVE_MS) {
        sentAt = Date.now();
        load.send(ROUNDS_PER_FAULT);
      }
      return ended > 0 && waiting >= 5;
    });
    const result = await strike();
    struckAt[fault] = new Date();
    return result;
  }

  const sendAnotherWave = () => load.send(ROUNDS_PER_FAULT);
  const thawWorkers = () => stack.workers.forEach((worker) => worker.thaw());

  /** Where need be, stops the workers in mid-work until a backlog has met the fault. */
  async function underBacklog(fault: string, strike: () => unknown) {
    await underLoad(fault, async () => {
      if (outrunsClients) {
        for (const worker of stack.workers) worker.freeze();
        await until('a backlog has built', async () => (await observer.count()).waiting >= BACKLOG);
      }
      await strike();
    });
    thawWorkers();
  }

  async function untilClientsAreRefused() {
    const from = load.client.attempts.length;
    load.send(1);
    await until('a client gets a 503', () => load.client.attempts.includes(503, from));
  }

  const heldByKilled = await underLoad('a worker is killed', async () => {
    const held = await observer.freezeAtWork(killed, isWorthLosing, [], sendAnotherWave);
    await killed.kill();
    return held;
  });
  await killed.start();

  const heldByFrozen = await underLoad('a worker is frozen', () =>
    observer.freezeAtWork(frozen, isWorthLosing, heldByKilled, sendAnotherWave),
  );
  await until('its leases lapse', async () => !(await observer.stillHeld(heldByFrozen)).length);
  await underBacklog('the worker is thawed', () => frozen.thaw());

  await underBacklog('an API is killed', async () => {
    await until('it has calls open', () => load.client.openCallsAt(api) >= 5);
    await api.kill();
  });
  await api.start();

  await underBacklog('Redis is flushed', () => stack.redis.flush());

  await underBacklog('Redis is restarted', () => stack.redis.stop());
  await untilClientsAreRefused();
  await stack.redis.start();

  await underBacklog('Postgres crashes', () => {
    thawWorkers();
    return stack.postgres.crash();
  });
  await untilClientsAreRefused();
  await stack.postgres.start();

  load.send(2);
  return { struckAt, heldByKilled, heldByFrozen };
}
