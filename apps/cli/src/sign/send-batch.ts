import {
  type Batch,
  FileUnreadable,
  IdempotencyConflict,
  type QuillgateError,
  TooLarge,
  UnexpectedAnswer,
} from '#client';
import type { Outgoing } from './pending-batches.js';
import type { Pending, RunContext } from './run-context.js';
import { referenceAfter } from './terms.js';

export interface Sent {
  batch: Batch;
  /** In the order of its `signatureIds`. */
  files: Pending[];
}

/**
 * The API refuses a batch as a whole. If the cause is one file or the batch's size, the other files
 * are still sent.
 */
export async function* sendBatch(
  outgoing: Outgoing[],
  context: RunContext,
): AsyncGenerator<Sent, void> {
  const { client, terms, queueing, report, signal } = context;
  const files = outgoing.map(({ pending }) => pending);
  const documents = outgoing.map(({ pending, document }) => ({
    ...document,
    reference: pending.successor ?? pending.reference,
  }));
  let batch: Batch;
  try {
    batch = await client.batches.create(documents, {
      ...terms.options,
      ...queueing.options,
      signal,
    });
  } catch (error) {
    if (error instanceof FileUnreadable) {
      const unread = outgoing.find(({ document }) => document.content === error.file) as Outgoing;
      report.failed(unread.pending, error);
      const others = outgoing.filter((each) => each !== unread);
      if (others.length > 0) yield* sendBatch(others, context);
      return;
    }
    const taken = error instanceof IdempotencyConflict ? error.details.reference : undefined;
    const file = files[documents.findIndex(({ reference }) => reference === taken)];
    if (file) {
      // The template was edited during an earlier run, so that run signed this file with other
      // options.
      file.successor = referenceAfter((error as QuillgateError).signatureId as string);
      return yield* sendBatch(outgoing, context);
    }
    if (!isTooLarge(error)) throw error;
    if (files.length === 1) return report.failed(files[0] as Pending, error as Error);
    const half = Math.ceil(files.length / 2);
    yield* sendBatch(outgoing.slice(0, half), context);
    return yield* sendBatch(outgoing.slice(half), context);
  }
  yield { batch, files };
}

/** A proxy may allow less than the service does. */
function isTooLarge(error: unknown): boolean {
  return error instanceof TooLarge || (error instanceof UnexpectedAnswer && error.status === 413);
}
