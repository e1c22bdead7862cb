import { MessageChannel } from 'node:worker_threads';
import { asBuffers } from './as-buffers.js';

export interface ThreadOrder {
  module: string;
  name: string;
  file: Buffer;
  input: unknown;
}

/** An error crosses as its fields: a clone would keep neither its name nor its reason. */
export type ThreadAnswer = { output: unknown } | { error: object };

type Exports = Record<string, (file: Buffer, input: unknown) => unknown>;

/** What every thread of the pool runs. */
export default async function runOrder(order: ThreadOrder): Promise<ThreadAnswer> {
  const { module, name, file, input } = asBuffers(order);
  try {
    const exports = (await import(module)) as Exports;
    return { output: await exports[name]!(file, input) };
  } catch (thrown) {
    const error = thrown as Error;
    return { error: { ...error, name: error.name, message: error.message, stack: error.stack } };
  } finally {
    if (file.length === file.buffer.byteLength) free(file);
  }
}

/** An idle thread collects no garbage. Memory that is sent to a closed port is freed at once. */
function free(file: Buffer): void {
  const { port1 } = new MessageChannel();
  port1.close();
  port1.postMessage(null, [file.buffer as ArrayBuffer]);
}
