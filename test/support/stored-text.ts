import type { Servers } from './stack.js';

/** Every row of every table, as text. Bytes are in hex. */
export async function storedText({ sql }: Pick<Servers, 'sql'>, except: string[] = []) {
  const tables = await sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
  const selects = tables
    .filter(({ tablename }) => !except.includes(tablename))
    .map(({ tablename }) => `SELECT t::text AS row FROM ${tablename} t`);
  return (await sql(selects.join(' UNION ALL '))).map(({ row }) => row).join('\n');
}

/** What stays of a deleted organization that has signed. */
export const KEPT_FOR_BILLING = ['usage_counts', 'deleted_organizations'];
