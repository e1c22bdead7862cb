// oxlint-disable-next-line no-restricted-imports -- it does no I/O, and nothing else stops a call
import { type Context, createContext, Script } from 'node:vm';

const CALL = new Script('call()');
let context: Context | undefined;

/** Stops a synchronous call, also inside WebAssembly, once the time is up, and then returns nothing. */
export function withinTime<Result>(ms: number, call: () => Result): { result: Result } | undefined {
  context ??= createContext();
  context.call = call;
  try {
    return { result: CALL.runInContext(context, { timeout: Math.ceil(ms) }) as Result };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  } finally {
    context.call = undefined;
  }
}
