// `pg` reads every row as text, which doubles a `bytea` in hex. Only a COPY brings it as it is, and
// that takes no parameters, so the statements here hold escaped literals.
import pg from 'pg';

const FILE_HEADER_BYTES = 19;
/** Small rows keep Postgres and its driver from growing a buffer for the whole value. */
const ROW_BYTES = 2 ** 16;

/** Each column in Postgres's binary format. */
export type BinaryRow = (Buffer | null)[];

/** A `bytea` value. `row` is a table and a `WHERE`. */
export interface StoredBytes {
  column: string;
  row: string;
  offset?: number;
}

/** Fills `into` from a large value, and returns the part that it filled. */
export async function copyBytes(
  client: pg.ClientBase,
  { column, row, offset = 0 }: StoredBytes,
  into: Buffer,
): Promise<Buffer> {
  const end = offset + into.length;
  const select = `SELECT substring(${column} FROM start + 1 FOR least(${ROW_BYTES}, ${end} - start))
    FROM generate_series(${offset}, ${end - 1}, ${ROW_BYTES}) start, ${row}`;
  let size = 0;
  await copyOut(client, select, (bytes) => (size += columnsOf(bytes)[0]?.copy(into, size) ?? 0));
  return into.subarray(0, size);
}

export async function copyRows(client: pg.ClientBase, select: string): Promise<BinaryRow[]> {
  const rows: BinaryRow[] = [];
  await copyOut(client, select, (bytes) => rows.push(columnsOf(Buffer.from(bytes))));
  return rows;
}

/**
 * `pg-copy-streams` does not fit here. It loses the row boundaries, so it takes a fifth more CPU,
 * and it never clears the pool's `query_timeout`, which then raises an error after a good read.
 *
 * @param onRow The driver reuses its bytes afterwards.
 */
function copyOut(
  client: pg.ClientBase,
  select: string,
  onRow: (bytes: Buffer) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let start = FILE_HEADER_BYTES;
    const copy = new pg.Query(`COPY (${select}) TO STDOUT (FORMAT binary)`, (error) => {
      if (error) reject(error);
      else resolve();
    });
    // A message is one row, the first after the file's header. The trailer has -1 columns.
    const handleCopyData = ({ chunk }: { chunk: Buffer }): void => {
      if (chunk.readInt16BE(start) >= 0) onRow(chunk.subarray(start));
      start = 0;
    };
    client.query(Object.assign(copy, { handleCopyData }));
  });
}

/** After their count, each column has its length, which is -1 for null, and then its bytes. */
function columnsOf(row: Buffer): BinaryRow {
  const columns: BinaryRow = [];
  for (let at = 2; at < row.length;) {
    const length = row.readInt32BE(at);
    at += 4;
    columns.push(length < 0 ? null : row.subarray(at, (at += length)));
  }
  return columns;
}
