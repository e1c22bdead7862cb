import type { DigestAlgorithm } from '../keys/digest-algorithms.js';

/** A document in pieces, which the service fetches when they are asked for. */
export interface Pieces {
  readonly size: number;
  /** A piece that holds the byte at `offset`. It is valid only until the next call. */
  pieceAt(offset: number): { start: number; bytes: Buffer };
  /** Announces the next reads, in ascending order, so that they can be fetched together. */
  expect(offsets: Iterable<number>): void;
}

/**
 * The bytes that a task works on. They are valid only until the task returns. A task must let any
 * error from reading them pass: the service may then start it again, with the whole document.
 */
export interface Content {
  /** Present if the document is large and not in memory. */
  readonly pieces?: Pieces;
  /** Large documents take turns to be in memory, so use `pieces` where the format allows it. */
  whole(): Buffer;
}

/** What the service provides, since a format does no I/O of its own. */
export interface TaskContext {
  /** Reads a font, or another file that drawing text needs, by its module specifier. */
  font: (specifier: string) => Buffer;
  /** The task runs on the event loop. If it finds much work, it must throw `NotQuick`. */
  quick: boolean;
}

/** Work on a document's bytes. It may run in a thread, so its input and output are plain data. */
export type DocumentTask<Input, Output> = (
  content: Content,
  input: Input,
  context: TaskContext,
) => Output | Promise<Output>;

/** A format's only way to the document. The service decides when to load it, and where to work. */
export interface DocumentAccess {
  /**
   * @param task One of the format's `tasks`.
   * @param appended Bytes that the task sees after the document's own.
   */
  run<Input, Output>(
    task: DocumentTask<Input, Output>,
    input: Input,
    appended?: Buffer,
  ): Promise<Output>;
  /** The digest of the document followed by these bytes. The document is hashed only once. */
  digestWith(algorithm: DigestAlgorithm, appended?: Buffer[]): Promise<Buffer>;
}
