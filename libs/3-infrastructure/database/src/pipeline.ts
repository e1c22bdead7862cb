import pg from 'pg';
import { prepareValue } from 'pg/lib/utils.js';

export interface Statement {
  name: string;
  text: string;
  values: unknown[];
}

/** What `pg.Query` calls on a connection. The package's types for these are out of date. */
interface Protocol {
  close(message: { type: 'S'; name: string }): void;
  parse(message: { name: string; text: string }): void;
  bind(message: { statement: string; values: unknown[] }): void;
  execute(): void;
  sync(): void;
}

const preparedOn = new WeakMap<pg.ClientBase, Set<string>>();

/**
 * Sends statements in one round trip, and drops their rows. Outside a transaction, Postgres commits
 * all of them or none. The pipeline mode of `pg` does not fit: it commits and answers each apart.
 */
export async function sendTogether(client: pg.ClientBase, statements: Statement[]): Promise<void> {
  const prepared = preparedOn.get(client) ?? new Set();
  preparedOn.set(client, prepared);
  const values = statements.map((each) => each.values.map((value) => prepareValue(value)));

  const prepare = (connection: Protocol): void => {
    for (const [index, statement] of statements.entries()) {
      // `pg` keeps its own account of the names that it has prepared.
      const name = `piped-${statement.name}`;
      if (!prepared.has(statement.name)) {
        // A pipeline that failed may have prepared it.
        connection.close({ type: 'S', name });
        connection.parse({ name, text: statement.text });
      }
      connection.bind({ statement: name, values: values[index]! });
      connection.execute();
    }
    connection.sync();
  };
  await new Promise<void>((resolve, reject) => {
    const query = new pg.Query('', (error) => (error ? reject(error) : resolve()));
    client.query(Object.assign(query, { queryMode: 'extended', prepare, handleDataRow() {} }));
  });
  for (const { name } of statements) prepared.add(name);
}
