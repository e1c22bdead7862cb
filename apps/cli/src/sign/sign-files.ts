import { collectBatch } from './collect-batch.js';
import type { Job } from './name-outputs.js';
import { pendingBatches } from './pending-batches.js';
import type { Pending, RunContext } from './run-context.js';
import { sendBatch } from './send-batch.js';

/**
 * Enough to keep the signer busy. A rerun uploads these files again, only to learn that they exist.
 */
const MAX_FILES_AHEAD = 500;

/** Sends batches ahead while it collects the oldest. Only the oldest batch is polled. */
export async function signFiles(jobs: (Job | Pending)[], given: RunContext): Promise<void> {
  const failed = new AbortController();
  const signal = AbortSignal.any([given.signal, failed.signal]);
  const context = { ...given, signal };
  const maxAhead = Math.min(context.queueing.backlog, MAX_FILES_AHEAD);
  const again: Pending[] = [];
  const ahead: { size: number; collected: Promise<void> }[] = [];
  let collected = Promise.resolve();
  let filesAhead = 0;

  try {
    for await (const outgoing of pendingBatches(jobs, context)) {
      while (filesAhead + outgoing.length > maxAhead && ahead[0]) {
        await ahead[0].collected;
        filesAhead -= ahead.shift()?.size as number;
      }
      for await (const sent of sendBatch(outgoing, context)) {
        collected = collected
          .then(async () => void again.push(...(await collectBatch(sent, context))))
          .catch((error: unknown) => failed.abort(error));
        ahead.push({ size: sent.files.length, collected });
        filesAhead += sent.files.length;
      }
    }
  } finally {
    // Still collect the batches that were accepted before a refusal.
    await collected;
  }
  failed.signal.throwIfAborted();
  if (again.length > 0) await signFiles(again, given);
}
