import { existsSync, readdirSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { CommandError } from '../command-error.js';

/** Debian and Ubuntu keep each release's server programs here, off the PATH. */
const DEBIAN_POSTGRES = '/usr/lib/postgresql';

export function findProgram(name: string, folders = pathFolders()): string {
  const program = folders.map((folder) => resolve(folder, name)).find(existsSync);
  if (program) return program;
  throw new CommandError(
    `${name} is not installed. Install Postgres and Redis (apt-get install postgresql ` +
      'redis-server, or brew install postgresql redis), or set DATABASE_URL and REDIS_URL.',
  );
}

/**
 * Prefers the `release` that created the data, since no other can open it. Otherwise takes the
 * newest.
 */
export function findPostgresProgram(name: string, release?: string): string {
  const installed = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const releases = installed.sort((a, b) => Number(b) - Number(a));
  if (release) releases.unshift(release);
  const folders = releases.map((each) => `${DEBIAN_POSTGRES}/${each}/bin`);
  return findProgram(name, [...folders, ...pathFolders()]);
}

function pathFolders(): string[] {
  return process.env.PATH?.split(delimiter) ?? [];
}
