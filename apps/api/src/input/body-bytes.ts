import type { FastifyRequest } from 'fastify';
import { freeBytes } from '#data';

/** A chunk takes some 300 bytes beside its content, so a run of this many is joined into one. */
const CHUNKS_TO_JOIN = 4096;

/**
 * Gathers a body, or its parts one after another. Where the length is declared, each chunk goes
 * straight to its place, so the body is never in memory twice.
 */
export class BodyBytes {
  private readonly whole: Buffer | undefined;
  /** What is left of it. */
  private space: Buffer | undefined;
  private joined: Buffer[] = [];
  private chunks: Buffer[] = [];
  /** Of the part being gathered. */
  size = 0;

  constructor({ headers }: FastifyRequest) {
    const declared = headers['content-length'];
    if (declared !== undefined) this.space = this.whole = Buffer.allocUnsafe(Number(declared));
  }

  add(chunk: Buffer): void {
    if (this.space) chunk.copy(this.space, this.size);
    else if (this.chunks.push(chunk) === CHUNKS_TO_JOIN) {
      this.joined.push(Buffer.concat(this.chunks.splice(0)));
    }
    this.size += chunk.length;
  }

  /** What was added since the last call. */
  take(): Buffer {
    const part =
      this.space?.subarray(0, this.size) ?? Buffer.concat([...this.joined, ...this.chunks]);
    this.space = this.space?.subarray(this.size);
    this.joined = [];
    this.chunks = [];
    this.size = 0;
    return part;
  }

  /** Empties the parts that were taken, too. A refused request lives on while it is drained. */
  discard(): void {
    freeBytes(this.whole);
    this.space = undefined;
    this.joined = [];
    this.chunks = [];
  }
}
