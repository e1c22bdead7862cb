import { Unavailable } from '#errors';
import type { Log } from '#log';
import { type ContentStore, type Range, StoreFailed } from './content-store.js';
import type { StoreProbe } from './store-probe.js';

export class StorageUnavailable extends Unavailable {
  constructor() {
    super('The document store cannot be reached. Please retry.', { reason: 'storage' });
  }
}

/** Turns a store's failures into an outage, which is logged once. */
export class WatchedStore implements ContentStore {
  private isDown = false;
  private openReads = 0;

  /** @param probe For the store that takes new content. It reports the faults of writes. */
  constructor(
    private readonly name: string,
    private readonly store: ContentStore,
    private readonly log: Log,
    private readonly probe?: StoreProbe,
  ) {}

  put(id: string, segment: number, bytes: Buffer, signal: AbortSignal): Promise<void> {
    if (!this.probe) return this.watch(this.store.put(id, segment, bytes, signal));
    return this.probe.put(id, segment, bytes, signal).catch((error: unknown) => {
      throw error instanceof StoreFailed ? new StorageUnavailable() : error;
    });
  }

  /** One trial at a time: reads that wait for a silent store would fill the signers' slots. */
  get refusesReads(): boolean {
    return this.openReads > 0 && (this.isDown || this.probe?.fault.cause === 'hanging');
  }

  async read(range: Range): Promise<Buffer | null> {
    if (this.refusesReads) throw new StorageUnavailable();
    this.openReads++;
    return this.watch(this.store.read(range)).finally(() => this.openReads--);
  }

  delete(id: string, segments: number): Promise<void> {
    const deleted = this.store.delete(id, segments);
    if (!this.probe?.fault.cause) return this.watch(deleted);
    // The fault is known, and says nothing about reads.
    return deleted.catch((error: unknown) => {
      throw error instanceof StoreFailed ? new StorageUnavailable() : error;
    });
  }

  async close(): Promise<void> {
    await this.store.close?.();
  }

  private async watch<Result>(call: Promise<Result>): Promise<Result> {
    try {
      const result = await call;
      if (this.isDown) this.log.info({}, `the ${this.name} is back`);
      this.isDown = false;
      return result;
    } catch (error) {
      if (!(error instanceof StoreFailed)) throw error;
      if (!this.isDown) this.log.warn({ fault: error.message }, `the ${this.name} cannot be used`);
      this.isDown = true;
      throw new StorageUnavailable();
    }
  }
}
