import type { FastifyRequest } from 'fastify';
import { freeBytes } from '#data';

/** Each chunk has about 300 bytes of overhead, so this many chunks are merged into one. */
const CHUNKS_TO_JOIN = 4096;

/**
 * Collects a body, or its parts one after another. If the length is declared, each chunk is copied
 * straight into one buffer, so the body is never in memory twice.
 */
export class BodyBytes {
  private readonly whole: Buffer | undefined;
  /** The unused rest of the preallocated buffer. */
  private space: Buffer | undefined;
  private joined: Buffer[] = [];
  private chunks: Buffer[] = [];
  /** The size of the part being collected. */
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

  /**
   * Also empties the parts that were taken, because a refused request stays in memory while the
   * rest of its body is drained.
   */
  discard(): void {
    freeBytes(this.whole);
    this.space = undefined;
    this.joined = [];
    this.chunks = [];
  }
}
