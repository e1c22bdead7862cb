import { move, transferableSymbol, valueSymbol } from 'piscina';
import { freeBytes, MIB } from '#data';
import { asBuffers } from './as-buffers.js';
import { fetchOver, type FetchParts, type PartLine, transferable } from './part-line.js';

export interface ThreadOrder {
  module: string;
  name: string;
  file: Buffer | PartLine;
  input: unknown;
  /** Shared memory, which gets the `hrtime` at which the thread had started and loaded the module. */
  startedAt: BigInt64Array;
}

/**
 * An error is sent as plain fields, because structured cloning would lose its name and its reason.
 */
export type ThreadAnswer = { output: unknown } | { error: object };

type Exports = Record<string, (file: Buffer | FetchParts, input: unknown) => unknown>;

/** `import` resolves its argument anew each time. */
const loaded = new Map<string, Exports>();

/** What every thread of the pool runs. */
export default async function runOrder(order: ThreadOrder): Promise<ThreadAnswer> {
  const { module, name, file, input, startedAt } = asBuffers(order);
  try {
    if (!loaded.has(module)) loaded.set(module, (await import(module)) as Exports);
    const exports = loaded.get(module)!;
    Atomics.store(startedAt, 0, process.hrtime.bigint());
    return answerOf(await exports[name]!(Buffer.isBuffer(file) ? file : fetchOver(file), input));
  } catch (thrown) {
    const error = thrown as Error;
    return { error: { ...error, name: error.name, message: error.message, stack: error.stack } };
  } finally {
    if (Buffer.isBuffer(file)) freeBytes(file);
    else file.port.close();
  }
}

/** An output that is one large buffer is transferred, not copied. A task must not keep it. */
function answerOf(output: unknown): ThreadAnswer {
  if (!Buffer.isBuffer(output) || output.length <= MIB) return { output };
  const moved = { [transferableSymbol]: transferable(output), [valueSymbol]: { output } };
  return move(moved) as unknown as ThreadAnswer;
}
