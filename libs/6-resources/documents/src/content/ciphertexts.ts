import { Injectable } from '@nestjs/common';
import { escapeLiteral } from 'pg';
import { KIB } from '#data';
import { Batcher, type ContentPlace, Database, inOrderOf } from '#database';
import { Gone } from '#errors';
import { Log } from '#log';
import { BATCHED_BYTES } from '../stores/shared-offloads.js';
import { Stores } from '../stores/stores.js';

/** Most documents are no larger than this. Reads of this size are batched into one statement. */
const SMALL_BYTES = 64 * KIB;

export interface StoredBlob {
  id: string;
  encoding: number;
  encryptedKey: Buffer;
  /** Of the content. */
  size: number;
  /** Null if it lies in its own row. */
  store: ContentPlace | null;
  /** All of it, if it is small and lies in its row. */
  whole: Buffer | null;
}

/** Reads blobs as they are stored, wherever they lie. */
@Injectable()
export class Ciphertexts {
  private readonly finds = new Batcher((ids: string[]) => this.findAll(ids, SMALL_BYTES));
  /** For larger blobs in their rows. Each organization's go apart, since they take longer. */
  private readonly loads = new Batcher((ids: string[], organizationId) =>
    this.stores.inReadTurn(organizationId, 'postgres', () => this.findAll(ids, BATCHED_BYTES)),
  );

  constructor(
    private readonly database: Database,
    private readonly stores: Stores,
    private readonly log: Log,
  ) {}

  async find(organizationId: string, id: string): Promise<StoredBlob> {
    const blob = await this.finds.add(id, { owner: organizationId, bytes: SMALL_BYTES / 2 });
    if (!blob) throw new Gone('content');
    return blob;
  }

  /** Exactly so many bytes, within one segment, which the caller may pass to `freeBytes`. */
  async read(
    organizationId: string,
    blob: StoredBlob,
    offset: number,
    length: number,
  ): Promise<Buffer> {
    const { id, store, encoding, size } = blob;
    if (!blob.whole && !store && size <= BATCHED_BYTES) {
      const loaded = await this.loads.add(id, { partition: organizationId, bytes: size });
      if (!loaded) throw new Gone('content');
      blob.whole = loaded.whole;
    }
    // `freeBytes` leaves a part of a buffer alone.
    if (blob.whole) return blob.whole.subarray(offset, offset + length);
    const range = { id, offset, length, isOnePiece: encoding === 1 };
    const bytes = await this.stores.read(organizationId, blob, range);
    if (bytes?.length === length) return bytes;
    const rows = await this.database.query('SELECT FROM blobs WHERE id = $1', [id]);
    // This happens after a restore, for content that has been erased since the backup.
    if (rows.length > 0) this.log.error({ blobId: id }, `the ${store} has lost an object`);
    throw new Gone('content');
  }

  private async findAll(ids: string[], mostBytes: number): Promise<(StoredBlob | undefined)[]> {
    const rows = await this.database.readBinaryRows(
      `SELECT id, encoding, encrypted_key, size, store,
         CASE WHEN size <= ${mostBytes} THEN ciphertext END
       FROM blobs WHERE id IN (${ids.map(escapeLiteral).join()})`,
    );
    const blobs = rows.map(([id, encoding, encryptedKey, size, store, whole]) => ({
      id: id!.toString(),
      encoding: encoding!.readInt16BE(),
      encryptedKey: encryptedKey!,
      size: size!.readInt32BE(),
      store: store ? (store.toString() as ContentPlace) : null,
      whole: whole ?? null,
    }));
    return inOrderOf(ids, blobs);
  }
}
