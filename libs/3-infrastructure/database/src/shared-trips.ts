import { AsyncResource } from 'node:async_hooks';
import { LRUCache } from 'lru-cache';
import { MIB } from '#data';
import { Unavailable } from '#errors';
import { pause } from '#lifecycle';

const MOST_RIDERS = 64;
/** A trip takes no more riders once it carries this much. */
const FULL_BYTES = MIB;
const LINGER_MS = 2;
/** Of the latest trip, in the moving average of a trip's riders. */
const LATEST_WEIGHT = 0.2;

export interface Ticket {
  /** Only riders of one route share a trip. Routes do not wait for each other. */
  route?: string;
  /** Owners board in turn, so one with a crowd keeps no other off the next trip. */
  owner?: string;
  bytes?: number;
}

interface Rider<Item, Result> {
  item: Item;
  bytes: number;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** Each owner's riders in the order that they came, and the owner whose turn it is first. */
type Waiting<Item, Result> = Map<string, Rider<Item, Result>[]>;

/**
 * Lets calls share one statement, and so one round trip and one commit. A route has one trip under
 * way, and whoever comes meanwhile rides the next. So nobody waits when the service is idle, trips
 * grow with the load, and no answer is older than its question.
 */
export class SharedTrips<Item, Result> {
  private readonly routes = new Map<string, Waiting<Item, Result>>();
  /** A trip is everyone's, so it must not run in its first rider's `PoolShare`. */
  private readonly neutral = new AsyncResource('SharedTrips');
  private readonly usualRiders = new LRUCache<string, number>({ max: 1000 });

  /** @param carry Answers a result for each item, in order. If it throws, it has changed nothing. */
  constructor(private readonly carry: (items: Item[], route: string) => Promise<Result[]>) {}

  ride(item: Item, { route = '', owner = '', bytes = 0 }: Ticket = {}): Promise<Result> {
    const waiting = this.routes.get(route) ?? this.open(route);
    const own = waiting.get(owner) ?? [];
    waiting.set(owner, own);
    return new Promise((resolve, reject) => own.push({ item, bytes, resolve, reject }));
  }

  private open(route: string): Waiting<Item, Result> {
    const waiting: Waiting<Item, Result> = new Map();
    this.routes.set(route, waiting);
    this.neutral.runInAsyncScope(() => void this.serve(route, waiting));
    return waiting;
  }

  private async serve(route: string, waiting: Waiting<Item, Result>): Promise<void> {
    do {
      const usual = this.usualRiders.get(route) ?? 1;
      await boarding(waiting, usual);
      const riders = board(waiting);
      this.usualRiders.set(route, usual + (riders.length - usual) * LATEST_WEIGHT);
      await this.travel(riders, route);
    } while (waiting.size > 0);
    this.routes.delete(route);
  }

  private async travel(riders: Rider<Item, Result>[], route: string): Promise<void> {
    try {
      const results = await this.carry(
        riders.map(({ item }) => item),
        route,
      );
      for (const [place, { resolve }] of riders.entries()) resolve(results[place] as Result);
    } catch (error) {
      // An outage is everyone's. Any other fault may be one rider's, so each goes again alone.
      const isShared = riders.length === 1 || error instanceof Unavailable;
      for (const rider of riders) {
        if (isShared) rider.reject(error);
        else await this.travel([rider], route);
      }
    }
  }
}

/** Lasts this turn of the event loop, and a moment more if the trip would go emptier than usual. */
async function boarding<Item, Result>(
  waiting: Waiting<Item, Result>,
  usual: number,
): Promise<void> {
  await new Promise(setImmediate);
  const riders = [...waiting.values()].reduce((sum, own) => sum + own.length, 0);
  if (riders < usual * 0.75) await pause(LINGER_MS);
}

function board<Item, Result>(waiting: Waiting<Item, Result>): Rider<Item, Result>[] {
  const riders: Rider<Item, Result>[] = [];
  let bytes = 0;
  // An owner that is set again goes to the end, where this loop meets it again.
  for (const [owner, own] of waiting) {
    const rider = own.shift()!;
    waiting.delete(owner);
    if (own.length > 0) waiting.set(owner, own);
    if (riders.push(rider) === MOST_RIDERS || (bytes += rider.bytes) >= FULL_BYTES) break;
  }
  return riders;
}

/** The rows that a statement found for some ids, in the order of those ids. */
export function inOrderOf<Row extends { id: string }>(
  ids: string[],
  rows: Row[],
): (Row | undefined)[] {
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id));
}
