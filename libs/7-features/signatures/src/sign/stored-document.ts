import { createHash, type Hash } from 'node:crypto';
import { forEachSlice, freeBytes, joinSlices, MIB } from '#data';
import type { Blobs } from '#documents';
import { DocumentRejected } from '#errors';
import { formatNamed, isRejection, packagingOf } from '#formats';
import type { DocumentAccess, DocumentTask } from '#pki';
import type { Threads } from '#threads';
import type { Assignment, SignedFile } from '../schedule/claim.js';
import { FORMAT_TASK, runFormatTask } from './format-task.js';

/** Hashing more than this takes longer than the event loop can spare. */
const SMALL_BYTES = MIB;
const NO_BYTES = Buffer.alloc(0);

/**
 * A signature's document, as its format works on it. It is empty if only the digest was stored. A
 * large document is in memory only while a thread works on it.
 */
export class StoredDocument implements DocumentAccess {
  private readonly size: number;
  private small: Buffer | undefined;
  /** The SHA-256 of the document alone, not yet finished. */
  private hash: Hash | undefined;

  constructor(
    private readonly source: Assignment,
    private readonly blobs: Blobs,
    private readonly threads: Threads,
  ) {
    this.size = source.documentBlobId ? (source.documentSize as number) : 0;
  }

  /**
   * Runs the task on the event loop if it turns out to be light, and otherwise in a thread.
   *
   * @param beforeThread Called if it needs a thread. It can throw to cancel the task.
   */
  async run<Input, Output>(
    task: DocumentTask<Input, Output>,
    input: Input,
    tail: Buffer = NO_BYTES,
    beforeThread?: () => Promise<void>,
  ): Promise<Output> {
    const { format, organizationId } = this.source;
    const order = { format, task: task.name, input, quick: false };
    try {
      if (this.size + tail.length <= SMALL_BYTES) {
        const document = (this.small ??= await joinSlices(this.slices(), this.size));
        const file = tail.length > 0 ? Buffer.concat([document, tail]) : document;
        const hash = tail.length > 0 ? undefined : this.hash;
        try {
          return runFormatTask(file, { ...order, quick: true, hash }) as Output;
        } catch (error) {
          if (!formatNamed(format).needsThread?.(error)) throw error;
        }
      }
      await beforeThread?.();
      return (await this.threads.inTurn(organizationId, async (run) =>
        run({ module: FORMAT_TASK, run: runFormatTask }, await this.read(tail), order),
      )) as Output;
    } catch (error) {
      throw isRejection(error) ? new DocumentRejected(error.reason, error.message) : error;
    }
  }

  /** Encrypts the bytes that the format returned, and measures the signed file that they give. */
  async signedWith(result: Buffer): Promise<SignedFile> {
    const isAppended = packagingOf(this.source).result === 'appended';
    const hash = isAppended ? await this.hashOfDocument() : createHash('sha256');
    await forEachSlice(result, (slice) => hash.update(slice));
    const blob = await this.blobs.encrypt(this.source.organizationId, result);
    const size = (isAppended ? this.size : 0) + result.length;
    freeBytes(this.small);
    this.small = undefined;
    return { blob, size, sha256: hash.digest() };
  }

  private async hashOfDocument(): Promise<Hash> {
    if (!this.hash) for await (const slice of this.slices()) freeBytes(slice);
    return this.hash!.copy();
  }

  /** Always a new buffer, since a thread keeps the one that it is given. */
  private async read(tail: Buffer): Promise<Buffer> {
    if (this.small) return Buffer.concat([this.small, tail]);
    return joinSlices(this.slices(tail), this.size + tail.length);
  }

  /** Also hashes the document, the first time that it is read. */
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
