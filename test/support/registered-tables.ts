import { type Tables, tablesOf } from '#database';
import { WorkerModule } from '../../apps/worker/src/start-worker.js';

/** Every `@OwnsTables` entry of the providers that the worker loads. */
export function registeredTables(): [string, Tables[string]][] {
  const modules = new Set<object>([WorkerModule]);
  const providers = new Set<object>();
  for (const module of modules) {
    for (const each of Reflect.getMetadata('imports', module) ?? []) modules.add(each);
    for (const each of Reflect.getMetadata('providers', module) ?? []) providers.add(each);
  }
  return [...providers].flatMap((provider) => Object.entries(tablesOf(provider) ?? {}));
}
