import { Unavailable } from '#errors';
import type { Log } from '#log';
import { type ContentStore, type Range, StoreFailed } from './content-store.js';

export class StorageUnavailable extends Unavailable {
  constructor() {
    super('The document store cannot be reached. Please retry.', { reason: 'storage' });
  }
}

/** Turns a store's failures into an outage, which is logged once. */
export class WatchedStore implements ContentStore {
  private isDown = false;
  private openReads = 0;

  constructor(
    private readonly name: string,
    private readonly store: ContentStore,
    private readonly log: Log,
  ) {}

  put(id: string, segment: number, bytes: Buffer, signal: AbortSignal): Promise<void> {
    return this.watch(this.store.put(id, segment, bytes, signal));
  }

  async read(range: Range): Promise<Buffer | null> {
    // One trial at a time: reads that wait for a silent store would fill the signers' slots.
    if (this.isDown && this.openReads > 0) throw new StorageUnavailable();
    this.openReads++;
    return this.watch(this.store.read(range)).finally(() => this.openReads--);
  }

  delete(id: string, segments: number): Promise<void> {
    return this.watch(this.store.delete(id, segments));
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
