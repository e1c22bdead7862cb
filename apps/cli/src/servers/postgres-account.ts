import { spawnSync } from 'node:child_process';
import { CommandError } from '../command-error.js';

export interface Account {
  uid: number;
  gid: number;
}

/**
 * Postgres refuses to run as root. For root, returns the account to run it as. Any other user runs
 * it as themselves.
 */
export function postgresAccount(): Account | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const [uid, gid] = ['-u', '-g'].map((flag) =>
    Number.parseInt(spawnSync('id', [flag, 'postgres'], { encoding: 'utf8' }).stdout),
  );
  if (uid && gid) return { uid, gid };
  throw new CommandError(
    'Postgres does not run as root, and there is no user "postgres" to run it. ' +
      'Run this as another user, or set DATABASE_URL.',
  );
}
