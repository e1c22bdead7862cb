import assert from 'node:assert/strict';
import { migrate } from '#database';
import { BareQueue, newIds, signed } from '../model/bare-queue.js';
import { type Servers, startServers } from '../support/stack.js';
import { type Figure, millisecondsOf, percentile } from './figures.js';

const SHORT = 1000;
const LONG = 100_000;
const WARM_UP_ROUNDS = 20;
const ROUNDS = 500;

const SIGNER = 'main';
const CREDENTIAL = { id: 'credential', organizationId: 'organization', signer: SIGNER };

/** Admits one signature and ends the oldest, so that the backlog keeps its length. */
async function round(queue: BareQueue) {
  let id = '';
  await queue.reportForWork(SIGNER);
  const admit = await millisecondsOf(() => queue.admit(CREDENTIAL, 'interactive', newIds(1)));
  const grant = await millisecondsOf(async () => (id = (await queue.slots.grant(SIGNER))[0]!.id));
  assert(await queue.slots.finish((await queue.slots.take(SIGNER, [id]))[0]!, signed()));
  return { admit, grant };
}

/** Its statistics and its cached plans date from when it was empty. */
async function staleQueue(servers: Servers, backlog: number) {
  const url = await servers.createDatabase();
  await migrate(url);
  const queue = new BareQueue(url);
  await queue.addSigners([{ name: SIGNER, capacity: 1, bulkSlots: 1 }]);
  await queue.addCredential(CREDENTIAL);
  await queue.freezeStatistics();
  for (let count = 0; count < WARM_UP_ROUNDS; count++) await round(queue);
  await queue.fill(CREDENTIAL, 'interactive', backlog);
  return queue;
}

/** The two take turns, and turns to go first, so that whatever else the machine does hits both. */
async function compare(statistics: string, short: BareQueue, long: BareQueue) {
  const sides = [short, long].map((queue) => ({
    queue,
    rounds: [] as Record<'admit' | 'grant', number>[],
  }));
  for (let count = 0; count < ROUNDS; count++) {
    for (const { queue, rounds } of count % 2 ? sides : sides.toReversed()) {
      rounds.push(await round(queue));
    }
  }
  return (['admit', 'grant'] as const).flatMap((step): Figure[] => {
    const [atShort, atLong] = sides.map(({ rounds }) =>
      percentile(
        rounds.map((each) => each[step]),
        50,
      ),
    ) as [number, number];
    const name = `${step}, ${statistics} statistics`;
    return [
      { name: `${name}, ${SHORT.toLocaleString('en')} waiting`, value: atShort, unit: 'ms' },
      { name: `${name}, ${LONG.toLocaleString('en')} waiting`, value: atLong, unit: 'ms' },
      { name: `${name}, ratio`, value: atLong / atShort, unit: 'times', atMost: 1.2 },
    ];
  });
}

/** What admit and grant cost at a long backlog against a short one. */
export async function measureBacklogCost() {
  const servers = await startServers();
  try {
    const short = await staleQueue(servers, SHORT);
    const long = await staleQueue(servers, LONG);
    await servers.sql('CHECKPOINT');
    const stale = await compare('stale', short, long);
    for (const queue of [short, long]) await queue.sql('ANALYZE');
    const fresh = await compare('fresh', short, long);
    for (const queue of [short, long]) await queue.close();
    return [...stale, ...fresh];
  } finally {
    await servers.stop();
  }
}
