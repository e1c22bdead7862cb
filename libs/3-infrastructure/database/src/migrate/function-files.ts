import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import pg from 'pg';
import { PACKAGE_ROOT } from '#config';
import {
  type Queryable,
  readChecksums,
  readSqlFile,
  runSqlFile,
  type SqlFile,
} from './sql-file.js';

const LIBRARIES = join(PACKAGE_ROOT, 'libs');
/** Applied first, because other files call it while they are being applied. */
const FIRST = 'pin_plans';

/** Every `sql/<function>.sql` of every library. */
export async function readFunctionFiles(): Promise<SqlFile[]> {
  const paths = await readdir(LIBRARIES, { recursive: true });
  const files = await Promise.all(
    paths
      .filter((path) => path.endsWith('.sql'))
      .map((path) => readSqlFile(basename(path, '.sql'), join(LIBRARIES, path))),
  );
  const rank = ({ name }: SqlFile): string => (name === FIRST ? '' : name);
  return files.sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
}

export async function findChangedFunctions(client: Queryable): Promise<SqlFile[]> {
  const applied = await readApplied(client);
  return (await readFunctionFiles()).filter(({ name, checksum }) => applied.get(name) !== checksum);
}

export async function applyFunction(client: Queryable, file: SqlFile): Promise<void> {
  // A function may name one that is applied after it.
  await client.query('SET LOCAL check_function_bodies = off');
  await runSqlFile(client, file);
  await client.query(
    `INSERT INTO database_functions (name, checksum) VALUES ($1, $2)
     ON CONFLICT (name) DO UPDATE SET checksum = excluded.checksum`,
    [file.name, file.checksum],
  );
}

/** Drops the functions and their triggers, so that arguments and result types can change. */
export async function dropFunctions(client: Queryable): Promise<void> {
  const names = [...(await readApplied(client)).keys()].map(pg.escapeIdentifier);
  if (names.length === 0) return;
  await client.query(`DROP ROUTINE IF EXISTS ${names.join()} CASCADE`);
  await client.query('DELETE FROM database_functions');
}

function readApplied(client: Queryable): Promise<Map<string, string>> {
  return readChecksums(client, 'database_functions', 'SELECT * FROM database_functions');
}
