import cluster, { type Worker } from 'node:cluster';
import type { Config } from '#config';
import { StartupError } from '#errors';
import { hostExchange } from '#telemetry';
import { CommandError } from './command-error.js';
import { watchHeartbeats } from './heartbeats.js';
import type { StopSignal } from './stop-signal.js';

interface Ending {
  isClean: boolean;
  message: string;
}

/**
 * Runs this command in `count` child processes, which share its port and exit if it is killed. When
 * one child ends, the others drain and the command fails, so that its supervisor restarts them all.
 */
export async function runPrimary(
  { role, processes: count }: Config,
  stop: StopSignal,
): Promise<void> {
  cluster.setupPrimary({ serialization: 'advanced' });
  const env = { [`QGW_${role.toUpperCase()}_PROCESSES`]: String(count) };
  const children = Array.from({ length: count }, () => cluster.fork(env));
  const endings = children.map(endingOf);
  const firstEnding = Promise.race(endings);

  const haveStarted = await Promise.race([
    hostExchange(children).then(() => true),
    firstEnding.then(() => false),
  ]);
  if (haveStarted) await Promise.race([stop.received, firstEnding]);
  const wasAsked = haveStarted && stop.signal.aborted;
  // No child takes work until all have started.
  for (const child of children) child.process.kill(haveStarted ? 'SIGTERM' : 'SIGKILL');

  const unclean = (await Promise.all(endings)).find(({ isClean }) => !isClean);
  const failure = wasAsked ? unclean : await firstEnding;
  if (failure) throw new CommandError(failure.message);
}

/** In a child: passes a startup error to the primary, so that it is printed only once. */
export async function passFaultToPrimary(error: unknown): Promise<never> {
  if (!(error instanceof StartupError)) throw error;
  await new Promise((sent) => cluster.worker!.send({ fault: error.message }, sent));
  process.exit(1);
}

function endingOf(child: Worker): Promise<Ending> {
  let fault: string | undefined;
  child.on('message', (message: { fault?: string }) => (fault ??= message.fault));
  watchHeartbeats(child, () => {
    fault ??= 'All processes stopped, since one of them hung for a minute.';
    child.process.kill('SIGKILL');
  });
  // A child that cannot be started or reached also emits `close`.
  child.on('error', () => undefined);
  return new Promise((resolve) => {
    child.process.on('close', (code, signal) => {
      const how = signal ?? `exit code ${code}`;
      const message = fault ?? `All processes stopped, since one of them ended (${how}).`;
      resolve({ isClean: code === 0, message });
    });
  });
}
