import { setMaxListeners } from 'node:events';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { freeBytes, KIB } from '#data';
import { Batcher, type ContentPlace, Database, inOrderOf } from '#database';
import { Deadline, KeyedLimit, Lifecycle } from '#lifecycle';
import { segmentsOf, STORED_SEGMENT_BYTES } from '../content/encoding.js';
import type { NewBlob } from '../content/new-blob.js';
import { ObjectWriter } from './object-writer.js';
import { Stores } from './stores.js';
import { StorageUnavailable } from './watched-store.js';

/** For all of a request's small objects. It leaves time to commit within the promised 25 seconds. */
const PUT_WITHIN_MS = 20_000;
/** Far longer than a request lasts after its last byte. */
const ADOPT_WITHIN_SECONDS = 600;
/** The longest that the rest of a request may take to arrive. */
const UPLOAD_SECONDS = 3600;
/**
 * A blob in memory stays in its own row up to this size. For a small one, a file and its flushes
 * would cost several times as much as the signature.
 */
const IN_ROW_BYTES = { postgres: Infinity, folder: 256 * KIB, bucket: -1 };
/** A bucket deletes each segment that was noted with a call. The others delete all at once. */
const NOTE_AHEAD = { postgres: 512, folder: 512, bucket: 16 };
const SWEEP_STEP = 64;
const SWEEP_LEASE_SECONDS = 30;
/** Each may hold a connection to Postgres, or one of Node's four threads for files. */
const DELETIONS_AT_ONCE = { postgres: 1, folder: 2, bucket: 16 };
/**
 * How many deletions all requests have open together, so that small requests always find
 * a connection to Postgres and a thread for files. `Stores` limits the puts.
 */
const CALLS_AT_ONCE = {
  postgres: { organization: 1, all: 2 },
  folder: { organization: 1, all: 1 },
  bucket: { organization: 16, all: 64 },
};

function turnsAt(place: ContentPlace): KeyedLimit {
  return new KeyedLimit(CALLS_AT_ONCE[place].organization, CALLS_AT_ONCE[place].all);
}

interface LooseObject {
  id: string;
  segments: number;
}

interface Note extends LooseObject {
  isFirst: boolean;
  /** Until it is swept. */
  seconds: number;
}

/**
 * Objects that are being added to a store or deleted from it. For as long as an object may exist,
 * Postgres has a row for it in `blobs` or `loose_objects`, so a crash cannot orphan one.
 */
@Injectable()
export class LooseObjects {
  private readonly turns = {
    postgres: turnsAt('postgres'),
    folder: turnsAt('folder'),
    bucket: turnsAt('bucket'),
  };
  private readonly notes = new Batcher(async (notes: Note[][]) => {
    await this.note(notes.flat());
    return notes.map((): void => undefined);
  });
  private readonly dooms = new Batcher((ids: string[]) => this.doomAll(ids));

  constructor(
    private readonly database: Database,
    private readonly stores: Stores,
    private readonly lifecycle: Lifecycle,
  ) {}

  /** For content that is still arriving. `store_blobs` adopts it. */
  create(organizationId: string, id: string): ObjectWriter {
    const seconds = UPLOAD_SECONDS + ADOPT_WITHIN_SECONDS;
    return new ObjectWriter(
      {
        note: (segments, isFirst) =>
          this.notes.add([{ id, segments, isFirst, seconds }], { owner: organizationId }),
        put: (segment, bytes) => this.stores.put(organizationId, id, segment, bytes),
        doom: () => this.discard(organizationId, id),
      },
      NOTE_AHEAD[this.stores.current],
    );
  }

  /** Exactly so many bytes of an object that this process has created, within one segment. */
  async read(
    { organizationId, id, size }: NewBlob,
    offset: number,
    length: number,
  ): Promise<Buffer> {
    const range = { id, offset, length, isOnePiece: false };
    const bytes = await this.stores.read(
      organizationId,
      { store: this.stores.current, size },
      range,
    );
    if (bytes?.length !== length) throw new StorageUnavailable();
    return bytes;
  }

  /**
   * Moves ciphertexts from memory to the store, unless they belong in their rows. Returns a
   * function that has those deleted which no statement has committed.
   */
  async offload(blobs: NewBlob[]): Promise<() => void> {
    const inRowBytes = IN_ROW_BYTES[this.stores.current];
    const moving = blobs.filter(({ ciphertext, size }) => ciphertext && size > inRowBytes);
    return moving.length > 0 ? this.moveToStore(moving) : () => undefined;
  }

  /** The same into any store, for blobs that are all in memory. */
  async moveToStore(moving: NewBlob[]): Promise<() => void> {
    const signal = AbortSignal.timeout(PUT_WITHIN_MS);
    setMaxListeners(0, signal);
    const seconds = ADOPT_WITHIN_SECONDS;
    await this.notes.add(
      moving.map(({ id, size }) => ({ id, segments: segmentsOf(size), isFirst: true, seconds })),
      { owner: moving[0]!.organizationId },
    );
    const move = async (blob: NewBlob): Promise<void> => {
      for (let segment = 0; segment < segmentsOf(blob.size); segment++) {
        const start = segment * STORED_SEGMENT_BYTES;
        const bytes = blob.ciphertext!.subarray(start, start + STORED_SEGMENT_BYTES);
        await this.stores.put(blob.organizationId, blob.id, segment, bytes, signal);
      }
      freeBytes(blob.ciphertext);
      blob.ciphertext = null;
    };
    await Promise.all(moving.map(move));
    return () => {
      const discards = moving.map(({ organizationId, id }) => this.discard(organizationId, id));
      void this.lifecycle.inBackground('discard-objects', Promise.all(discards));
    };
  }

  /** Deletes objects that lost their last reference or never got one. Runs for about `forMs`. */
  async sweep(forMs: number): Promise<void> {
    const until = Deadline.in(forMs);
    for (const place of this.stores.reachable) {
      while ((await this.sweepStep(place)) === SWEEP_STEP && !until.hasPassed);
    }
  }

  /** Deletes an object now, unless it has become a blob. If that fails, the sweep does it. */
  private async discard(organizationId: string, id: string): Promise<void> {
    const doomed = await this.dooms.add(id, { owner: organizationId });
    if (!doomed) return;
    const place = this.stores.current;
    await this.turns[place].run(organizationId, () =>
      this.stores.delete(place, id, doomed.segments),
    );
    await this.turns.postgres.run(organizationId, () =>
      this.database.query('DELETE FROM loose_objects WHERE id = $1', [id]),
    );
  }

  /** It waits for a commit that is adopting an object, and then finds no row for that one. */
  private async doomAll(ids: string[]): Promise<(LooseObject | undefined)[]> {
    const rows = await this.database.query<LooseObject>(
      `UPDATE loose_objects SET doomed = true, sweep_at = queue_now()
       WHERE id = ANY ($1) AND NOT doomed RETURNING id, segments`,
      [ids],
    );
    return inOrderOf(ids, rows);
  }

  /** If a later note finds no row, the object's start has been swept, and it must not be adopted. */
  private async note(notes: Note[]): Promise<void> {
    await this.database.query(
      `INSERT INTO loose_objects (id, segments, doomed, store, sweep_at)
       SELECT id, segments, NOT "isFirst", $2, queue_now() + make_interval(secs => seconds)
       FROM jsonb_to_recordset($1)
         AS note (id text, segments integer, "isFirst" boolean, seconds integer)
       ON CONFLICT (id) DO UPDATE SET segments = excluded.segments`,
      [JSON.stringify(notes), this.stores.current],
    );
  }

  private async sweepStep(place: ContentPlace): Promise<number> {
    const doomed = await this.database.query<LooseObject>(
      'SELECT * FROM doom_objects($1, $2, $3)',
      [place, SWEEP_STEP, SWEEP_LEASE_SECONDS],
    );
    if (doomed.length === 0) return 0;
    const limit = pLimit(DELETIONS_AT_ONCE[place]);
    const deletions = await Promise.allSettled(
      doomed.map(({ id, segments }) => limit(() => this.stores.delete(place, id, segments))),
    );
    // Failed deletions are tried again when their lease expires.
    const ids = doomed.filter((_, at) => deletions[at]!.status === 'fulfilled').map(({ id }) => id);
    await this.database.query('DELETE FROM loose_objects WHERE id = ANY ($1)', [ids]);
    return ids.length;
  }
}
