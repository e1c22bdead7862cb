import { createHash, type Hash } from 'node:crypto';
import { forEachSlice, freeBytes, joinSlices, MIB } from '#data';
import type { Blobs } from '#documents';
import { DocumentRejected } from '#errors';
import { BudgetExceeded, type PdfRejected } from '#pdf';
import type { Threads } from '#threads';
import type { Assignment, SignedFile } from '../schedule/claim.js';
import { type Opening, PDF_TASKS } from './pdf-tasks.js';

/** Hashing more than this takes longer than the event loop can spare. */
const SMALL_BYTES = MIB;
const NO_BYTES = Buffer.alloc(0);

interface Circumstances {
  /** What has been appended to the document so far. */
  tail?: Buffer;
  /** As for `Threads.inTurn`. */
  onLongWait?: () => Promise<void>;
}

/**
 * The bytes that a signed file starts with: a PDF, or none for a detached signature. A large PDF
 * is in memory only while a thread works on it.
 */
export class StoredDocument {
  private readonly size: number;
  private small: Buffer | undefined;
  /** Has taken in the document, and nothing more. */
  private hash: Hash | undefined;

  constructor(
    private readonly source: Assignment,
    private readonly blobs: Blobs,
    private readonly threads: Threads,
  ) {
    this.size = source.documentBlobId ? (source.documentSize as number) : 0;
  }

  /** Runs one of the PDF tasks: on the event loop if it turns out light, or else in a thread. */
  async run<Input extends Opening, Output>(
    task: (file: Buffer, input: Input) => Output,
    input: Input,
    { tail = NO_BYTES, onLongWait }: Circumstances = {},
  ): Promise<Output> {
    try {
      if (this.size + tail.length <= SMALL_BYTES) {
        const file = (this.small ??= await joinSlices(this.slices(), this.size));
        try {
          return task(tail.length > 0 ? Buffer.concat([file, tail]) : file, {
            ...input,
            quick: true,
            fileHash: tail.length > 0 ? undefined : this.hash,
          });
        } catch (error) {
          if (!(error instanceof BudgetExceeded)) throw error;
        }
      }
      return await this.threads.inTurn(
        this.source.organizationId,
        async (run) => run({ module: PDF_TASKS, run: task }, await this.read(tail), input),
        onLongWait,
      );
    } catch (error) {
      const { name, reason, message } = error as PdfRejected;
      throw name === 'PdfRejected' ? new DocumentRejected(reason, message) : error;
    }
  }

  async signedWith(tail: Buffer): Promise<SignedFile> {
    if (!this.hash) for await (const slice of this.slices()) freeBytes(slice);
    const hash = this.hash!.copy();
    freeBytes(this.small);
    this.small = undefined;
    await forEachSlice(tail, (slice) => hash.update(slice));
    return {
      tail: await this.blobs.encrypt(this.source.organizationId, tail),
      size: this.size + tail.length,
      sha256: hash.digest(),
    };
  }

  /** Always a new buffer, since a thread keeps the one that it is given. */
  private async read(tail: Buffer): Promise<Buffer> {
    if (this.small) return Buffer.concat([this.small, tail]);
    return joinSlices(this.slices(tail), this.size + tail.length);
  }

  /** Hashes the document the first time that it passes. */
  private async *slices(tail: Buffer = NO_BYTES): AsyncGenerator<Buffer> {
    const { organizationId, documentBlobId: id } = this.source;
    const hash = this.hash ? undefined : createHash('sha256');
    for await (const slice of this.blobs.stream(organizationId, id ? [id] : [])) {
      hash?.update(slice);
      yield slice;
    }
    this.hash ??= hash;
    if (tail.length > 0) yield tail;
  }
}
