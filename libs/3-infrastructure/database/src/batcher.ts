import { AsyncResource } from 'node:async_hooks';
import { LRUCache } from 'lru-cache';
import { MIB } from '#data';
import { Unavailable } from '#errors';
import { pause } from '#lifecycle';

const MAX_CALLS = 64;
/** A batch takes no more calls once it holds this much. */
const FULL_BYTES = MIB;
const FILL_WAIT_MS = 2;
/** The weight of the latest batch in the moving average of batch sizes. */
const LATEST_WEIGHT = 0.2;
/** After this long without a batch, the average is forgotten: calls so rare would not fill one. */
const IDLE_MS = 25;

export interface BatchOptions {
  /** Only calls of the same partition are batched together. Partitions do not wait for each other. */
  partition?: string;
  /** A batch is filled round-robin by owner, so a busy owner cannot keep another out of it. */
  owner?: string;
  bytes?: number;
}

interface Call<Item, Result> {
  item: Item;
  bytes: number;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** Each owner's calls in order of arrival. The owner whose turn is next comes first. */
type Waiting<Item, Result> = Map<string, Call<Item, Result>[]>;

/**
 * Batches concurrent calls into one statement, and so one round trip and one commit. A partition
 * runs one batch at a time, and calls that arrive meanwhile go into the next. An idle service thus
 * adds no delay, batches grow with the load, and no call gets a result that was read before it came.
 */
export class Batcher<Item, Result> {
  private readonly partitions = new Map<string, Waiting<Item, Result>>();
  /** A batch that serves many tenants must not run in its first caller's `PoolShare`. */
  private readonly neutral?: AsyncResource;
  private readonly averageSizes = new LRUCache<string, number>({
    max: 1000,
    ttl: IDLE_MS,
    ttlResolution: 0,
  });

  /**
   * @param execute Returns a result for each item, in order. If it throws, it has changed nothing.
   * @param inCallersShare For partitions of one tenant each, which could otherwise fill the pool.
   */
  constructor(
    private readonly execute: (items: Item[], partition: string) => Promise<Result[]>,
    { inCallersShare = false } = {},
  ) {
    if (!inCallersShare) this.neutral = new AsyncResource('Batcher');
  }

  add(item: Item, { partition = '', owner = '', bytes = 0 }: BatchOptions = {}): Promise<Result> {
    const waiting = this.partitions.get(partition) ?? this.open(partition);
    const own = waiting.get(owner) ?? [];
    waiting.set(owner, own);
    return new Promise((resolve, reject) => own.push({ item, bytes, resolve, reject }));
  }

  private open(partition: string): Waiting<Item, Result> {
    const waiting: Waiting<Item, Result> = new Map();
    this.partitions.set(partition, waiting);
    const drain = (): void => void this.drain(partition, waiting);
    if (this.neutral) this.neutral.runInAsyncScope(drain);
    else drain();
    return waiting;
  }

  private async drain(partition: string, waiting: Waiting<Item, Result>): Promise<void> {
    do {
      const average = this.averageSizes.get(partition) ?? 1;
      await waitToFill(waiting, average);
      const calls = takeBatch(waiting);
      await this.run(calls, partition);
      this.averageSizes.set(partition, average + (calls.length - average) * LATEST_WEIGHT);
    } while (waiting.size > 0);
    this.partitions.delete(partition);
  }

  private async run(calls: Call<Item, Result>[], partition: string): Promise<void> {
    try {
      const results = await this.execute(
        calls.map(({ item }) => item),
        partition,
      );
      for (const [index, { resolve }] of calls.entries()) resolve(results[index] as Result);
    } catch (error) {
      // An outage fails every call. Any other error may be due to one, so each is retried alone.
      const failsAll = calls.length === 1 || error instanceof Unavailable;
      for (const call of calls) {
        if (failsAll) call.reject(error);
        else await this.run([call], partition);
      }
    }
  }
}

/** Waits out this turn of the event loop, and a little longer if the batch is smaller than usual. */
async function waitToFill<Item, Result>(
  waiting: Waiting<Item, Result>,
  averageSize: number,
): Promise<void> {
  await new Promise(setImmediate);
  const size = [...waiting.values()].reduce((sum, own) => sum + own.length, 0);
  if (size < averageSize * 0.75) await pause(FILL_WAIT_MS);
}

function takeBatch<Item, Result>(waiting: Waiting<Item, Result>): Call<Item, Result>[] {
  const calls: Call<Item, Result>[] = [];
  let bytes = 0;
  // An owner that is set again moves to the end of the map, where this loop reaches it again.
  for (const [owner, own] of waiting) {
    const call = own.shift()!;
    waiting.delete(owner);
    if (own.length > 0) waiting.set(owner, own);
    if (calls.push(call) === MAX_CALLS || (bytes += call.bytes) >= FULL_BYTES) break;
  }
  return calls;
}

/** The rows that a statement found for some ids, in the order of those ids. */
export function inOrderOf<Row extends { id: string }>(
  ids: string[],
  rows: Row[],
): (Row | undefined)[] {
  const byId = new Map(rows.map((row) => [row.id, row]));
  return ids.map((id) => byId.get(id));
}
