/** A run of a file's bytes, and where in the file it starts. */
export interface Piece {
  start: number;
  bytes: Buffer;
}

/** A file that is not in memory as a whole. */
export interface ByteSource {
  readonly size: number;
  /** A piece that holds the byte at `offset`. It is valid only until the next call. */
  pieceAt(offset: number): Piece;
  /** Announces the next reads, in ascending order, so that they can be fetched together. */
  expect(offsets: Iterable<number>): void;
}

/** What the parser reads. Use `byteAt` and `bufferOf` for what the two do not have in common. */
export type Bytes = Buffer | SourceBytes;

export function bytesOf(file: Buffer | ByteSource): Bytes {
  return isWhole(file) ? file : new SourceBytes({ source: file, piece: NO_PIECE }, 0, file.size);
}

/** The compiler turns `isView` into one comparison, which it cannot do with `instanceof`. */
export function isWhole(bytes: Bytes | ByteSource): bytes is Buffer {
  return ArrayBuffer.isView(bytes);
}

export function byteAt(bytes: Bytes, index: number): number | undefined {
  return ArrayBuffer.isView(bytes) ? bytes[index] : bytes.byteAt(index);
}

/** The range as `subarray` takes it, in a buffer that stays valid. */
export function bufferOf(bytes: Bytes, start: number, end?: number): Buffer {
  return isWhole(bytes) ? bytes.subarray(start, end) : bytes.subarray(start, end).toBuffer();
}

const NO_PIECE: Piece = { start: 0, bytes: Buffer.alloc(0) };

/** A range of a source, with those of a buffer's methods that the parser uses. */
export class SourceBytes {
  constructor(
    /** Shared by all ranges of the source, since only its latest piece is valid. */
    private readonly reading: { source: ByteSource; piece: Piece },
    private readonly base: number,
    readonly length: number,
  ) {}

  byteAt(index: number): number | undefined {
    if (!(index >= 0 && index < this.length)) return undefined;
    const { start, bytes } = this.load(index);
    return bytes[this.base + index - start];
  }

  /** As in `ByteSource`. */
  expect(indexes: Float64Array): void {
    this.reading.source.expect(indexes.map((index) => this.base + index));
  }

  subarray(start: number, end = this.length): SourceBytes {
    const clamp = (at: number): number =>
      at < 0 ? Math.max(0, this.length + at) : Math.min(at, this.length);
    const length = Math.max(0, clamp(end) - clamp(start));
    return new SourceBytes(this.reading, this.base + clamp(start), length);
  }

  toBuffer(): Buffer {
    const copy = Buffer.allocUnsafe(this.length);
    for (let at = 0; at < this.length;) {
      const { start, bytes } = this.load(at);
      at += bytes.copy(copy, at, this.base + at - start);
    }
    return copy;
  }

  toString(encoding: 'latin1', start: number, end: number): string {
    return bufferOf(this, start, end).toString(encoding);
  }

  includes(text: string, from = 0): boolean {
    return this.indexOf(text, from) >= 0;
  }

  indexOf(text: string | Buffer, from = 0): number {
    for (let at = from; at < this.length;) {
      const { start, bytes } = this.pieceAt(at);
      const inside = bytes.indexOf(text, at - start);
      if (inside >= 0) return start + inside;
      const end = start + bytes.length;
      const seam = Math.max(at, end - text.length + 1);
      const across = bufferOf(this, seam, end + text.length - 1).indexOf(text);
      if (across >= 0) return seam + across;
      at = end;
    }
    return -1;
  }

  lastIndexOf(text: string | Buffer, from = this.length): number {
    for (let end = Math.min(this.length, from + text.length); end > 0;) {
      const { start, bytes } = this.pieceAt(end - 1);
      const inside = bytes.subarray(0, end - start).lastIndexOf(text);
      if (inside >= 0) return start + inside;
      const seam = Math.max(0, start - text.length + 1);
      const across = bufferOf(this, seam, Math.min(end, start + text.length - 1)).lastIndexOf(text);
      if (across >= 0) return seam + across;
      end = start;
    }
    return -1;
  }

  /** The piece at `index`, cut to this range and counted from its start. */
  private pieceAt(index: number): Piece {
    const { start, bytes } = this.load(index);
    const before = this.base - start;
    return {
      start: Math.max(0, -before),
      bytes: bytes.subarray(Math.max(0, before), before + this.length),
    };
  }

  private load(index: number): Piece {
    const { reading } = this;
    const offset = this.base + index;
    const { start, bytes } = reading.piece;
    if (offset < start || offset >= start + bytes.length) {
      reading.piece = reading.source.pieceAt(offset);
    }
    return reading.piece;
  }
}
