import pg from 'pg';

const FILE_HEADER_BYTES = 19;
/** The count of fields, and the one field's length. */
const ROW_HEADER_BYTES = 2 + 4;
/** Small rows keep Postgres and its driver from growing a buffer for the whole value. */
const ROW_BYTES = 2 ** 16;

/** A `bytea` value. `row` is a table and a `WHERE`, with escaped literals. */
export interface StoredBytes {
  column: string;
  row: string;
  offset?: number;
}

/**
 * Fills `into` from a large value, and returns the part that it filled. `pg` reads every row as
 * text, which doubles a value in hex. Only a COPY brings it as it is, and that takes no parameters.
 *
 * `pg-copy-streams` does not fit here. It loses the row boundaries, so it takes a fifth more CPU,
 * and it never clears the pool's `query_timeout`, which then raises an error after a good read.
 */
export function copyBytes(
  client: pg.ClientBase,
  { column, row, offset = 0 }: StoredBytes,
  into: Buffer,
): Promise<Buffer> {
  const end = offset + into.length;
  const select = `SELECT substring(${column} FROM start + 1 FOR least(${ROW_BYTES}, ${end} - start))
    FROM generate_series(${offset}, ${end - 1}, ${ROW_BYTES}) start, ${row}`;
  return new Promise((resolve, reject) => {
    let header = FILE_HEADER_BYTES + ROW_HEADER_BYTES;
    let size = 0;
    const copy = new pg.Query(`COPY (${select}) TO STDOUT (FORMAT binary)`, (error) => {
      if (error) reject(error);
      else resolve(into.subarray(0, size));
    });
    // A message is one row, the first after the file's header. The trailer is shorter than any row.
    const handleCopyData = ({ chunk }: { chunk: Buffer }): void => {
      size += chunk.subarray(header).copy(into, size);
      header = ROW_HEADER_BYTES;
    };
    client.query(Object.assign(copy, { handleCopyData }));
  });
}
