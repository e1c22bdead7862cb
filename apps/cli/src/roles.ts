import cluster from 'node:cluster';
import { loadConfig, type Role, type RunningService } from '#platform';
import type * as Api from '../../api/src/start-api.js';
import type * as Worker from '../../worker/src/start-worker.js';
import { loadAtOnce } from './load-at-once.js';
import { listenForStop } from './stop-signal.js';
import { passFaultToPrimary, runPrimary } from './worker-processes.js';

/** A process loads the code of its own role alone. */
const STARTERS = {
  api: () => (loadAtOnce('../../api/src/start-api.js') as typeof Api).startApi,
  worker: () => (loadAtOnce('../../worker/src/start-worker.js') as typeof Worker).startWorker,
};

export async function startRole(
  role: Role,
  env: NodeJS.ProcessEnv,
  options?: { sandbox: boolean },
): Promise<RunningService> {
  const config = loadConfig(env, role, options);
  return STARTERS[role]()(config);
}

/** Serves until a signal comes, then drains. */
export async function runRole(role: Role, env: NodeJS.ProcessEnv): Promise<void> {
  const stop = listenForStop();
  const { processes } = loadConfig(env, role);
  if (processes > 1 && cluster.isPrimary) return runPrimary(processes, stop);
  const starting = startRole(role, env);
  const service = await (processes > 1 ? starting.catch(passFaultToPrimary) : starting);
  await stop.received;
  await service.stop();
}
