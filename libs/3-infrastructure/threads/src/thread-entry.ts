import { freeBytes } from '#data';
import { asBuffers } from './as-buffers.js';

export interface ThreadOrder {
  module: string;
  name: string;
  file: Buffer;
  input: unknown;
}

/**
 * An error is sent as plain fields, because structured cloning would lose its name and its reason.
 */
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
    freeBytes(file);
  }
}
