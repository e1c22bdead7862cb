import { createHash, type Hash } from 'node:crypto';
import pLimit from 'p-limit';
import { bulkTurns, forEachSlice, freeBytes, joinSlices, MIB } from '#data';
import { type Blobs, CHUNK_BYTES, Convoys, type NewBlob, type OpenBlob } from '#documents';
import { DocumentRejected, Unavailable } from '#errors';
import { formatNamed, isRejection, packagingOf } from '#formats';
import { KeyedLimit } from '#lifecycle';
import {
  DIGEST_ALGORITHMS,
  type DigestAlgorithm,
  type DocumentAccess,
  type DocumentTask,
  NotQuick,
} from '#pki';
import type { Threads } from '#threads';
import type { Assignment, SignedFile } from '../schedule/claim.js';
import { NeedsWholeDocument } from './chunk-cache.js';
import { FORMAT_TASK, runOnChunks, runOnWhole, type TaskOrder } from './format-task.js';

/** Hashing more than this takes longer than the event loop can spare. */
const SMALL_BYTES = MIB;
const NO_BYTES = Buffer.alloc(0);
const ON_WHOLE = { module: FORMAT_TASK, run: runOnWhole };
const ON_CHUNKS = { module: FORMAT_TASK, run: runOnChunks };

/** An organization has one large document read at a time, so organizations take turns. */
const largeTurns = new KeyedLimit(1);
/** Each thread costs about 40 MiB, and most documents need one for milliseconds. */
const largeInThreads = pLimit(2);
/** A process holds at most one large document whole. */
const wholeInMemory = pLimit(1);

const convoys = new Convoys();

type DocumentSource = Pick<
  Assignment,
  'organizationId' | 'format' | 'packaging' | 'documentBlobId' | 'documentSize'
> & {
  /** The blob of `documentBlobId`, if it is not committed yet. */
  newBlob?: NewBlob;
};

/**
 * A signature's document, as its format works on it. It is empty if only the digest was stored. A
 * thread fetches the chunks that it needs of a large document, which is hashed in one separate pass.
 */
export class StoredDocument implements DocumentAccess {
  private readonly size: number;
  private blob: OpenBlob | undefined;
  private small: Buffer | undefined;
  /** Of the document alone, not yet finished. */
  private readonly hashes = new Map<DigestAlgorithm, Hash>();

  constructor(
    private readonly source: DocumentSource,
    private readonly blobs: Blobs,
    private readonly threads: Threads,
  ) {
    this.size = source.documentBlobId ? (source.documentSize as number) : 0;
    if (this.size === 0) this.small = NO_BYTES;
    if (this.size <= SMALL_BYTES) bulkTurns.giveWayTo(source.organizationId);
  }

  /**
   * Runs the task on the event loop if it turns out to be light, and otherwise in a thread.
   *
   * @param beforeThread Called if it needs a thread. It can cancel the task: by throwing, or later
   *   through the signal that it returns.
   */
  async run<Input, Output>(
    task: DocumentTask<Input, Output>,
    input: Input,
    tail: Buffer = NO_BYTES,
    beforeThread?: () => Promise<AbortSignal>,
  ): Promise<Output> {
    const { format } = this.source;
    const order = { format, task: task.name, input, quick: false };
    try {
      if (this.size + tail.length <= SMALL_BYTES) {
        const document = (this.small ??= await this.readSmall());
        const file = tail.length > 0 ? Buffer.concat([document, tail]) : document;
        try {
          return (await runOnWhole(file, { ...order, quick: true })) as Output;
        } catch (error) {
          if (!(error instanceof NotQuick || formatNamed(format).needsThread?.(error))) throw error;
        }
      }
      const signal = await beforeThread?.();
      return (await new Promise<unknown>((resolve, reject) => {
        signal?.addEventListener('abort', () => reject(signal.reason as Error));
        this.runInThread(order, tail, signal).then(resolve, reject);
      })) as Output;
    } catch (error) {
      return rethrowRejection(error);
    }
  }

  /** Runs the task in a thread in any case. The signal ends only its wait for one. */
  async runAside<Input, Output>(
    task: DocumentTask<Input, Output>,
    input: Input,
    signal?: AbortSignal,
    tail: Buffer = NO_BYTES,
  ): Promise<Output> {
    const order = { format: this.source.format, task: task.name, input, quick: false };
    return (await this.runInThread(order, tail, signal).catch(rethrowRejection)) as Output;
  }

  async digestWith(algorithm: DigestAlgorithm, appended: Buffer[] = []): Promise<Buffer> {
    const hash = await this.hashOfDocument(algorithm);
    for (const part of appended) await forEachSlice(part, (slice) => hash.update(slice));
    return hash.digest();
  }

  /** Encrypts the bytes that the format returned, and measures the signed file that they give. */
  async signedWith(result: Buffer): Promise<SignedFile> {
    const isAppended = packagingOf(this.source).result === 'appended';
    if (!isAppended && result.length > SMALL_BYTES) {
      try {
        const stored = await this.blobs.store(this.source.organizationId, result);
        const size = result.length;
        freeBytes(result);
        return { ...stored, size };
      } catch (error) {
        // The key may never sign this again, so during an outage the result goes into its row.
        if (!(error instanceof Unavailable)) throw error;
      }
    }
    const hash = isAppended ? await this.hashOfDocument() : createHash('sha256');
    await forEachSlice(result, (slice) => hash.update(slice));
    const blob = await this.blobs.encrypt(this.source.organizationId, result);
    const size = (isAppended ? this.size : 0) + result.length;
    freeBytes(this.small);
    this.small = undefined;
    return { blob, size, sha256: hash.digest() };
  }

  private runInThread(order: TaskOrder, tail: Buffer, signal?: AbortSignal): Promise<unknown> {
    const { organizationId } = this.source;
    if (this.size > SMALL_BYTES) {
      return largeTurns.run(organizationId, () => this.runOnLarge(order, tail, signal));
    }
    return this.threads.inTurn(
      organizationId,
      async (run) => run(ON_WHOLE, await this.read(tail), order),
      { signal },
    );
  }

  private async runOnLarge(order: TaskOrder, tail: Buffer, signal?: AbortSignal): Promise<unknown> {
    const options = { isLong: true, signal };
    const { organizationId } = this.source;
    const blob = await this.open();
    const load = blob.chunks?.bind(blob);
    if (load) {
      const input = { ...order, documentSize: this.size, chunkBytes: CHUNK_BYTES, tail };
      try {
        return await largeInThreads(() =>
          this.threads.inTurn(organizationId, (run) => run(ON_CHUNKS, load, input), options),
        );
      } catch (error) {
        if ((error as Error).name !== NeedsWholeDocument.name) throw error;
      }
    }
    return wholeInMemory(async () => {
      const file = await this.read(tail);
      return this.threads.inTurn(organizationId, (run) => run(ON_WHOLE, file, order), options);
    });
  }

  private async hashOfDocument(algorithm: DigestAlgorithm = 'SHA-256'): Promise<Hash> {
    const pass = async (): Promise<void> => {
      for await (const slice of this.slices(algorithm)) freeBytes(slice);
    };
    if (!this.hashes.has(algorithm)) {
      if (this.small) this.hashes.set(algorithm, newHash(algorithm).update(this.small));
      else if (this.size <= SMALL_BYTES) await pass();
      else await largeTurns.run(this.source.organizationId, pass);
    }
    return this.hashes.get(algorithm)!.copy();
  }

  private async open(): Promise<OpenBlob> {
    const { organizationId, documentBlobId, newBlob } = this.source;
    return (this.blob ??= newBlob
      ? this.blobs.openNew(newBlob)
      : await this.blobs.open(organizationId, documentBlobId!));
  }

  private readSmall(): Promise<Buffer> {
    const read = (): Promise<Buffer> => joinSlices(this.slices(), this.size);
    // A single chunk comes with its row, in a statement that is shared anyway.
    return this.size <= CHUNK_BYTES ? read() : convoys.run(this.source.organizationId, read);
  }

  /** Always a new buffer, since a thread keeps the one that it is given. */
  private async read(tail: Buffer): Promise<Buffer> {
    if (this.small) return Buffer.concat([this.small, tail]);
    const file = Buffer.alloc(this.size + tail.length);
    let offset = 0;
    for await (const slice of this.slices()) {
      offset += slice.copy(file, offset);
      freeBytes(slice);
    }
    tail.copy(file, this.size);
    return file;
  }

  /** Also hashes the document, unless that was done. The signed file's SHA-256 is always needed. */
  private async *slices(algorithm: DigestAlgorithm = 'SHA-256'): AsyncGenerator<Buffer> {
    const missing = [...new Set(['SHA-256', algorithm] as const)].filter(
      (it) => !this.hashes.has(it),
    );
    const hashes = missing.map(newHash);
    for await (const slice of this.source.documentBlobId ? (await this.open()).slices() : []) {
      // A large document's slice comes in a turn of its own, which this is a part of.
      for (const hash of hashes) hash.update(slice);
      yield slice;
    }
    missing.forEach((name, index) => this.hashes.set(name, hashes[index]!));
  }
}

export function rethrowRejection(error: unknown): never {
  throw isRejection(error) ? new DocumentRejected(error.reason, error.message) : error;
}

function newHash(algorithm: DigestAlgorithm): Hash {
  return createHash(DIGEST_ALGORITHMS[algorithm].hash);
}
