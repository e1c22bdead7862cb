import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs one set-up command, and ends this process if it fails or is interrupted.
 *
 * The command gets a process group of its own, so that a signal reaches all that it started. One
 * that is `interactive` stays in ours, where it can ask the terminal for a password.
 */
export async function run([command, ...args], { name, cwd, env = {}, interactive = false } = {}) {
  const child = spawn(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: [interactive ? 'inherit' : 'ignore', 'inherit', 'inherit'],
    detached: !interactive,
  });
  let interruption;
  const forward = (signal) => {
    interruption = signal;
    if (interactive) child.kill(signal);
    else process.kill(-child.pid, signal);
  };

  for (const signal of STOP_SIGNALS) process.on(signal, forward);
  const [code] = await once(child, 'exit');
  for (const signal of STOP_SIGNALS) process.off(signal, forward);

  if (interruption) process.exit(128 + constants.signals[interruption]);
  if (code !== 0) {
    console.error(`Failed: ${name ?? [command, ...args].join(' ')}`);
    process.exit(code ?? 1);
  }
}
