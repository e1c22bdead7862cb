import type { Hash } from 'node:crypto';

/** The bytes that a task works on. They are valid only until the task returns. */
export interface Content {
  readonly size: number;
  /** The bytes from `start` up to `end`, or all of them. */
  read(start?: number, end?: number): Buffer;
  /** A SHA-256 of exactly this content, not yet finished, if the service has one. Copy it first. */
  readonly hash?: Hash;
}

/** What the service provides, since a format does no I/O of its own. */
export interface Resources {
  /** The font file for visible signatures. */
  font: () => Buffer;
}

export interface TaskContext extends Resources {
  /** The task runs on the event loop. If it finds much work, it must stop: see `needsThread`. */
  quick: boolean;
}

/** Work on a document's bytes. It may run in a thread, so its input and output are plain data. */
export type DocumentTask<Input, Output> = (
  content: Content,
  input: Input,
  context: TaskContext,
) => Output;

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
}
