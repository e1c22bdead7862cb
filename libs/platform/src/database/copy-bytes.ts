import pg from 'pg';

/** The file's header, the row's count of fields, and the field's length. */
const VALUE_AT = 19 + 2 + 4;

/**
 * The one `bytea` that a query selects, or nothing if it finds no row. `pg` reads every row as
 * text, which doubles a value in hex. Only a COPY brings it as it is, and that takes no parameters.
 */
export function copyBytes(client: pg.ClientBase, select: string): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    let value: Buffer | undefined;
    const copy = new pg.Query(`COPY (${select}) TO STDOUT (FORMAT binary)`, (error) => {
      if (error) reject(error);
      else resolve(value);
    });
    // Postgres sends the header with the row, and the trailer apart. `pg` reuses the chunk's memory.
    const handleCopyData = ({ chunk }: { chunk: Buffer }): void => {
      if (chunk.length >= VALUE_AT) value = Buffer.from(chunk.subarray(VALUE_AT));
    };
    client.query(Object.assign(copy, { handleCopyData }));
  });
}
