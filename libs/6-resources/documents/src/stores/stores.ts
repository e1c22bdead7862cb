import type { OnApplicationShutdown } from '@nestjs/common';
import type { Config } from '#config';
import { bulkTurns } from '#data';
import type { ContentPlace, Database } from '#database';
import { KeyedLimit, WriteFault, type WriteFaults } from '#lifecycle';
import type { Log } from '#log';
import type { InstallationSecrets } from '#vault';
import { CHUNK_BYTES, SEGMENT_BYTES, STORED_SEGMENT_BYTES } from '../content/encoding.js';
import { BucketStore } from './bucket-store.js';
import { checkContentPlaces, holdsContent } from './content-places.js';
import type { ContentStore, Range } from './content-store.js';
import { FolderStore } from './folder-store.js';
import { PostgresStore } from './postgres-store.js';
import { StoreProbe } from './store-probe.js';
import { StorageUnavailable, WatchedStore } from './watched-store.js';

/**
 * How many reads, or as many writes, a process has open: for one organization, and for all.
 * Each holds one of ten connections to Postgres, one of Node's four threads for files, or only a
 * socket to the bucket.
 */
function newTurns(): Record<ContentPlace, KeyedLimit> {
  return {
    postgres: new KeyedLimit(1, 3),
    folder: new KeyedLimit(1, 2),
    bucket: new KeyedLimit(16, 64),
  };
}
const PUT_WITHIN_MS = 20_000;

/** A bucket works on other machines, so the wait for it slows nobody. */
function inBulkTurn<Result>(
  organizationId: string,
  place: ContentPlace | null,
  call: () => Promise<Result>,
): Promise<Result> {
  return place === 'bucket' ? call() : bulkTurns.run(organizationId, call);
}

/** The stores that this process can reach, shared fairly between organizations. */
export class Stores implements OnApplicationShutdown {
  /** Where new content goes. */
  readonly current: ContentPlace;
  private readonly reads = newTurns();
  private readonly writes = newTurns();
  /** A small document does not wait for the segments of large ones to reach the disk. */
  private readonly smallWrites = {
    postgres: new KeyedLimit(1),
    folder: new KeyedLimit(2),
    bucket: new KeyedLimit(16),
  };

  private constructor(
    private readonly stores: {
      postgres: PostgresStore;
      folder?: WatchedStore;
      bucket?: WatchedStore;
    },
    private readonly probe?: StoreProbe,
  ) {
    this.current = stores.bucket ? 'bucket' : stores.folder ? 'folder' : 'postgres';
  }

  /** Stops the start unless all stored content is within reach. */
  static async open(
    this: void,
    config: Config,
    database: Database,
    secrets: InstallationSecrets,
    log: Log,
    writeFaults: WriteFaults,
  ): Promise<Stores> {
    await checkContentPlaces(config, database);
    const { bucket, contentFolder } = config;
    const folder = contentFolder ? await FolderStore.open(contentFolder, secrets) : undefined;
    const objects =
      bucket && (await BucketStore.open(bucket, await holdsContent(database, 'bucket')));
    const current = objects ?? folder;
    const name = objects ? 'the bucket' : 'the folder';
    const refusal = (): StorageUnavailable => new StorageUnavailable();
    const probe =
      current && new StoreProbe(current, new WriteFault({ label: 'storage', name, refusal }, log));
    if (probe) writeFaults.add(probe.fault);
    const stores = {
      postgres: new PostgresStore(database),
      folder: folder && new WatchedStore('folder', folder, log, objects ? undefined : probe),
      bucket: objects && new WatchedStore('bucket', objects, log, probe),
    };
    return new Stores(stores, probe);
  }

  get reachable(): ContentPlace[] {
    return (['postgres', 'folder', 'bucket'] as const).filter((place) => this.stores[place]);
  }

  /** Stores a segment where new content goes. */
  async put(
    organizationId: string,
    id: string,
    segment: number,
    bytes: Buffer,
    signal = AbortSignal.timeout(PUT_WITHIN_MS),
  ): Promise<void> {
    // Before the wait for a turn, which a hanging write may hold.
    if (this.probe?.hangs) throw new StorageUnavailable();
    const turns = bytes.length < CHUNK_BYTES ? this.smallWrites : this.writes;
    const put = (): Promise<void> =>
      turns[this.current].run(organizationId, () => {
        if (signal.aborted) throw new StorageUnavailable();
        return this.at(this.current).put(id, segment, bytes, signal);
      });
    const isBulk = segment > 0 || bytes.length === STORED_SEGMENT_BYTES;
    return isBulk ? inBulkTurn(organizationId, this.current, put) : put();
  }

  /** `store` is null for a blob that lies in its own row. */
  async read(
    organizationId: string,
    { store: place, size }: { store: ContentPlace | null; size: number },
    range: Range,
  ): Promise<Buffer | null> {
    // Before the wait for a turn, as in `put`.
    if (place && place !== 'postgres' && this.stores[place]?.refusesReads) {
      throw new StorageUnavailable();
    }
    const read = (): Promise<Buffer | null> =>
      this.inReadTurn(organizationId, place ?? 'postgres', () =>
        place ? this.at(place).read(range) : this.stores.postgres.readInRow(range),
      );
    if (size <= SEGMENT_BYTES) return read();
    const bytes = await inBulkTurn(organizationId, place, read);
    // Decrypting them is another step.
    await bulkTurns.next(organizationId);
    return bytes;
  }

  inReadTurn<Result>(
    organizationId: string,
    place: ContentPlace,
    read: () => Promise<Result>,
  ): Promise<Result> {
    return this.reads[place].run(organizationId, read);
  }

  async delete(place: ContentPlace, id: string, segments: number): Promise<void> {
    await this.at(place).delete(id, segments);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.probe?.stop();
    await this.stores.bucket?.close();
  }

  private at(place: ContentPlace): ContentStore {
    const store = this.stores[place];
    // While a store is being introduced, this process may be one that has yet to restart.
    if (!store) throw new StorageUnavailable();
    return store;
  }
}
