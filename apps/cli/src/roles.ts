import { loadConfig, type RunningService, StartupError } from '#platform';
import { listenForStop } from './stop-signal.js';

export type Role = 'api' | 'worker';

/** A process loads the code of its own role alone. */
const STARTERS = {
  api: async () => (await import('../../api/src/start-api.js')).startApi,
  worker: async () => (await import('../../worker/src/start-worker.js')).startWorker,
};

export async function startRole(role: Role, env: NodeJS.ProcessEnv): Promise<RunningService> {
  const config = loadConfig(env, role);
  const start = await STARTERS[role]();
  try {
    return await start(config);
  } catch (error) {
    throw explainListenFailure(error);
  }
}

/** Serves until a signal comes, then drains. */
export async function runRole(role: Role, env: NodeJS.ProcessEnv): Promise<void> {
  const stop = listenForStop();
  const service = await startRole(role, env);
  await stop.received;
  await service.stop();
}

function explainListenFailure(error: unknown): unknown {
  const { syscall, code, address, port } = error as NodeJS.ErrnoException & {
    address?: string;
    port?: number;
  };
  if (syscall !== 'listen') return error;
  return new StartupError(
    code === 'EADDRINUSE'
      ? `Port ${port} on ${address} is in use. Stop what holds it, or set PORT to another.`
      : `Cannot listen on ${address}, port ${port} (${code}). Check HOST and PORT.`,
  );
}
