import { type Sql, write } from '#database';

// A recipient's completion reads and changes its request several times, and each call of Prisma
// costs more than its statement does. These two take its place there.

const names = new Map<string, string>();

/** A row as Prisma would give it, from its JSON. Times end in `_at`, and bytes are `encrypted_`. */
export function fromJson<Row>(json: object): Row {
  const row: Record<string, unknown> = {};
  for (const [column, value] of Object.entries(json) as [string, unknown][]) {
    if (!names.has(column)) {
      names.set(
        column,
        column.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
      );
    }
    row[names.get(column)!] = typeof value === 'string' ? parse(column, value) : value;
  }
  return row as Row;
}

/** Sets the fields that are not `undefined`. Their names must come from code, never from input. */
export async function updateRow(
  sql: Sql,
  table: 'signing_requests' | 'recipients',
  id: string,
  fields: object,
): Promise<void> {
  const given = (Object.entries(fields) as [string, unknown][]).filter(
    ([, value]) => value !== undefined,
  );
  if (given.length === 0) return;
  const settings = given.map(
    ([name], at) => `"${name.replace(/[A-Z]/g, '_$&').toLowerCase()}" = $${at + 2}`,
  );
  await write(sql, `UPDATE ${table} SET ${settings.join(', ')} WHERE id = $1`, [
    id,
    ...given.map(([, value]) => value),
  ]);
}

function parse(column: string, text: string): unknown {
  if (column.endsWith('_at')) return new Date(text);
  return column.startsWith('encrypted_') ? Buffer.from(text.slice('\\x'.length), 'hex') : text;
}
