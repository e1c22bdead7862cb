import pg from 'pg';

const FILE_HEADER_BYTES = 19;
/** The count of fields, and the one field's length. */
const ROW_HEADER_BYTES = 2 + 4;

/**
 * Joins the values of a query's one `bytea` column, up to so many bytes. `pg` reads every row as
 * text, which doubles a value in hex. Only a COPY brings it as it is, and that takes no parameters.
 *
 * `pg-copy-streams` does not fit here. It loses the row boundaries, so it takes a fifth more CPU,
 * and it never clears the pool's `query_timeout`, which then raises an error after a good read.
 */
export function copyBytes(client: pg.ClientBase, select: string, most: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    let joined: Buffer | undefined;
    let size = 0;
    const copy = new pg.Query(`COPY (${select}) TO STDOUT (FORMAT binary)`, (error) => {
      if (error) reject(error);
      else resolve(joined!.subarray(0, size));
    });
    // A message is one row, the first after the file's header. The trailer is shorter than any row.
    const handleCopyData = ({ chunk }: { chunk: Buffer }): void => {
      const value = chunk.subarray(ROW_HEADER_BYTES + (joined ? 0 : FILE_HEADER_BYTES));
      size += value.copy((joined ??= Buffer.allocUnsafe(most)), size);
    };
    client.query(Object.assign(copy, { handleCopyData }));
  });
}
