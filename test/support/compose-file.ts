import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { copyFile, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';

const ROOT = resolve(import.meta.dirname, '../..');
const COMPOSE = join(ROOT, 'node_modules/.cache/compose/bin/docker-compose');

/** For `skipIf`. Never true in CI. */
export const composeMissing = !existsSync(COMPOSE) && !process.env.QGW_TEST_ALL_VALIDATORS;

/** The services of docker-compose.yml, as Compose reads it in `folder` beside this `.env`. */
export async function composeServices(folder: string, dotEnv: string) {
  await copyFile(join(ROOT, 'docker-compose.yml'), join(folder, 'docker-compose.yml'));
  await writeFile(join(folder, '.env'), dotEnv);
  const { stdout } = await promisify(execFile)(COMPOSE, ['config', '--format', 'json'], {
    cwd: folder,
    env: { HOME: folder },
  });
  return JSON.parse(stdout).services as Record<string, any>;
}
