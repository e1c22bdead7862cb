import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { CommandError } from '../command-error.js';
import type { TetheredProcess } from './tethered-process.js';

const START_MS = 120_000;

export interface PrivateServerOptions {
  /** An absolute path that only its owner can enter. Data and logs go here. */
  folder: string;
  port: number;
  /** URL-safe. Other local users can reach the port, and the password keeps them out. */
  password: string;
}

/** One of the system's own servers, run as a child on loopback. It can be started again. */
export interface PrivateServer {
  readonly url: string;
  /** Settles when the server last started has ended. */
  readonly exited: Promise<unknown> | undefined;
  start(): Promise<void>;
  stop(): Promise<void>;
}

export async function waitUntilReady(
  server: TetheredProcess,
  { name, log, isReady }: { name: string; log: string; isReady: () => Promise<boolean> },
): Promise<void> {
  const deadline = Date.now() + START_MS;
  while (server.running && Date.now() < deadline) {
    if (await isReady()) return;
    await sleep(25);
  }
  await server.end('SIGQUIT');
  throw await startFailure(name, log);
}

export async function startFailure(name: string, log: string): Promise<CommandError> {
  const lastLines = (await readFile(log, 'utf8')).trimEnd().split('\n').slice(-8).join('\n');
  return new CommandError(`The private ${name} did not start. ${log} ends:\n${lastLines}`);
}
