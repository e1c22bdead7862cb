import { freeBytes } from '#data';

/** While the store works on these, the next segment is being received. */
const PUTS_AT_ONCE = 2;

interface Steps {
  /** Commits that up to so many segments may exist. */
  note(segments: number, isFirst: boolean): Promise<void>;
  put(segment: number, bytes: Buffer): Promise<void>;
  /** Deletes it, unless it has become a blob. */
  doom(): Promise<void>;
}

/** Stores one object of unknown size, a segment at a time. */
export class ObjectWriter {
  private readonly open: Promise<void>[] = [];
  private segments = 0;
  private noted = 0;
  private noting: Promise<void> | undefined;

  /** @param noteAhead How many more segments are noted at a time. Not all need ever be stored. */
  constructor(
    private readonly steps: Steps,
    private readonly noteAhead: number,
  ) {}

  /** Resolves when there is room for another segment. It frees `bytes`. */
  async append(bytes: Buffer, isLast: boolean): Promise<void> {
    // Not after a failure: a write that was given up may still be reading them.
    const put = this.put(this.segments++, bytes, isLast).then(() => freeBytes(bytes));
    // It is awaited in its turn.
    put.catch(() => undefined);
    this.open.push(put);
    if (this.open.length >= PUTS_AT_ONCE) await this.open[this.open.length - PUTS_AT_ONCE];
  }

  async finish(): Promise<void> {
    await Promise.all(this.open);
  }

  /** A failure is left to the sweep, which comes to every loose object in the end. */
  async abandon(): Promise<void> {
    // A segment that was stored after the deletion would stay for good.
    await Promise.allSettled(this.open);
    await this.steps.doom().catch(() => undefined);
  }

  private async put(segment: number, bytes: Buffer, isLast: boolean): Promise<void> {
    if (segment >= this.noted) {
      this.noted += isLast ? 1 : this.noteAhead;
      this.noting = this.steps.note(this.noted, segment === 0);
    }
    await this.noting;
    await this.steps.put(segment, bytes);
  }
}
