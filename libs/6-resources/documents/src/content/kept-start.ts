import { bulkTurns, freeBytes } from '#data';

/** For all of a process's requests. Near 64 MiB of buffers, V8 would collect the whole heap. */
const MOST_SEGMENTS = 40;
let keptSegments = 0;

/**
 * The first segments of a large document, for an answer that sends them back. They stay in memory
 * while the process has room, which spares reading and decrypting them.
 */
export class KeptStart {
  size = 0;
  private readonly segments: Buffer[] = [];
  private takesMore = true;

  constructor(private readonly organizationId: string) {}

  /** Keeps the document's next segment, or frees it. */
  offer(segment: Buffer): void {
    this.takesMore &&= keptSegments < MOST_SEGMENTS;
    if (!this.takesMore) return freeBytes(segment);
    keptSegments++;
    this.segments.push(segment);
    this.size += segment.length;
  }

  /** Hands each segment over, once. */
  async *slices(): AsyncGenerator<Buffer> {
    for (let segment; (segment = this.segments.shift());) {
      keptSegments--;
      await bulkTurns.next(this.organizationId);
      yield segment;
    }
  }

  /** Call it when the response is over, however it ended. */
  release(): void {
    this.takesMore = false;
    keptSegments -= this.segments.length;
    this.segments.splice(0).forEach(freeBytes);
  }
}
