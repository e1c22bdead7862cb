// What 0.1.0 stored, for a copy of the project that has no git history to build that release from.
// QGW_TEST_WRITE_DUMP=1 has the upgrade test write it anew. Its keys are the test's own.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { gunzipSync, gzipSync } from 'node:zlib';
import { findPostgresProgram } from '../../apps/cli/src/servers/find-program.js';
import { query } from '../support/servers.js';
import type { Stored } from './store-everything.js';

const FILE = new URL('0.1.0.json.gz', import.meta.url);
const RECEIVER = '{receiver}';

/** The times by which stored things lapse or are purged. */
const LAPSING = {
  api_key_secrets: 'expires_at',
  backlog: 'expires_at',
  deliveries: 'created_at',
  idempotency_records: 'expires_at',
  links: 'expires_at',
  sessions: 'expires_at',
  signatures: 'expires_at',
  signed_values: 'expires_at',
};

export function writeDump(
  databaseUrl: string,
  masterKey: string,
  stored: Stored,
  receiverUrl: string,
) {
  const flags = ['--no-owner', '--no-privileges', databaseUrl];
  const sql = execFileSync(findPostgresProgram('pg_dump'), flags, {
    maxBuffer: 2 ** 26,
  }).toString();
  // Leaves out what will have lapsed by the time that the dump is read, or is moved then.
  const lasting = (key: string, value: any) =>
    key === 'secrets' ? value.slice(-1) : /expiresAt$/i.test(key) ? undefined : value;
  const json = JSON.stringify({ sql, masterKey, stored, madeAt: new Date() }, lasting);
  writeFileSync(FILE, gzipSync(json.replaceAll(receiverUrl, RECEIVER)));
}

/** Fills an empty database, as if the dump had just been made. */
export async function restoreDump(databaseUrl: string, receiverUrl: string) {
  const json = gunzipSync(readFileSync(FILE)).toString().replaceAll(RECEIVER, receiverUrl);
  const { sql, masterKey, stored, madeAt } = JSON.parse(json);
  execFileSync(findPostgresProgram('psql'), ['--set=ON_ERROR_STOP=1', databaseUrl], { input: sql });
  for (const [table, column] of Object.entries(LAPSING)) {
    await query(databaseUrl, `UPDATE ${table} SET ${column} = ${column} + (now() - $1)`, [madeAt]);
  }
  // Otherwise the backlog is past its age limit, and refuses new signatures until it is worked off.
  await query(databaseUrl, 'UPDATE backlog SET accepted_at = accepted_at + (now() - $1)', [madeAt]);
  return { masterKey: masterKey as string, stored: stored as Stored };
}
