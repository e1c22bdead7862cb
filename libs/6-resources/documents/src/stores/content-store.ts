/** Part of a blob's stored bytes, within one segment. */
export interface Range {
  id: string;
  offset: number;
  length: number;
  /** It was stored as one piece, not in segments, as 0.1.0 did. */
  isOnePiece: boolean;
}

/** Where encrypted content lies: Postgres, a bucket or a folder. */
export interface ContentStore {
  /** Once this resolves, the segment is durable. Segments may be put in any order. */
  put(id: string, segment: number, bytes: Buffer, signal: AbortSignal): Promise<void>;
  /** Null, or too few bytes, if the store does not have them. */
  read(range: Range): Promise<Buffer | null>;
  /** Deletes whichever of so many segments exist. */
  delete(id: string, segments: number): Promise<void>;
  close?(): Promise<void>;
}

/** Says what went wrong by a code alone: a store's own error text may quote its access key. */
export class StoreFailed extends Error {
  constructor(
    readonly code: string,
    readonly status?: number,
  ) {
    super(status ? `${status} ${code}` : code);
  }
}
