import cluster from 'node:cluster';
import { loadConfig, type Role } from '#config';
import type { RunningService } from '#http-server';
import { SIGNER_LIST } from '#signers';
import { sendHeartbeats } from './heartbeats.js';
import { listenForStop } from './stop-signal.js';
import { passFaultToPrimary, runPrimary } from './role-processes.js';

/** A process loads the code of its own role alone. */
const STARTERS = {
  api: async () => (await import('../../api/src/start-api.js')).startApi,
  worker: async () => (await import('../../worker/src/start-worker.js')).startWorker,
};

export async function startRole(
  role: Role,
  env: NodeJS.ProcessEnv,
  options?: { sandbox: boolean },
): Promise<RunningService> {
  const config = loadConfig(env, role, { ...options, signerList: SIGNER_LIST });
  const start = await STARTERS[role]();
  return start(config);
}

/** Serves until a signal comes, then drains. */
export async function runRole(role: Role, env: NodeJS.ProcessEnv): Promise<void> {
  const stop = listenForStop();
  const config = loadConfig(env, role, { signerList: SIGNER_LIST });
  const { processes } = config;
  if (processes > 1 && cluster.isPrimary) return runPrimary(config, stop);
  if (processes > 1) sendHeartbeats();
  const starting = startRole(role, env);
  const service = await (processes > 1 ? starting.catch(passFaultToPrimary) : starting);
  await stop.received;
  await service.stop();
}
