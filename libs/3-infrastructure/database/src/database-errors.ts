import pg from 'pg';
import { Unavailable } from '#errors';

/** SQLSTATE classes: connection, transaction rollback, resources, operator intervention, read-only. */
const TRANSIENT_STATES = /^(08|40|53|57|25006)/;

export class DatabaseUnavailable extends Unavailable {
  /** @param inDoubt The statement had been sent, so it may have been committed. */
  constructor(
    readonly inDoubt: boolean,
    cause?: unknown,
  ) {
    super('The database cannot be reached. Please retry.', { reason: 'database' }, cause);
  }
}

/** Postgres is known not to take writes, so the request was not tried. */
export class DatabaseRefusesWrites extends Unavailable {
  constructor(cause: string) {
    super(`The database does not take writes (${cause}). Please retry.`, { reason: 'database' });
  }
}

/** A statement in a transaction got no reply. No commit was sent, so the transaction stored nothing. */
export class TransactionInterrupted extends DatabaseUnavailable {
  constructor(cause: unknown) {
    super(false, cause);
  }
}

/** Raised by `refuse()` in a database function. The statement was rolled back whole. */
export class StatementRefused extends Error {
  constructor(
    readonly reason: string,
    readonly facts: Record<string, string>,
  ) {
    super(reason);
  }
}

/** The only 503 after which something may have been created. */
export class CommitInDoubt extends Unavailable {
  constructor(cause: unknown) {
    super(
      'The database connection was lost during the commit. Retry with the same Idempotency-Key.',
      { reason: 'database', outcome: 'unknown' },
      cause,
    );
  }

  /** For the errors of a statement that creates something. */
  static rethrow(this: void, error: unknown): never {
    throw error instanceof DatabaseUnavailable && error.inDoubt ? new CommitInDoubt(error) : error;
  }
}

/** For an error from `pg` after a statement was sent. */
export function translateStatementError(error: unknown): unknown {
  if (!(error instanceof pg.DatabaseError)) return new DatabaseUnavailable(true, error);
  if (error.code === 'QG000') {
    return new StatementRefused(error.message, JSON.parse(error.detail ?? '{}') as never);
  }
  if (!TRANSIENT_STATES.test(error.code ?? '')) return error;
  // Severity ERROR means that it was rolled back. If the connection is ending, that is unknown.
  return new DatabaseUnavailable(error.severity !== 'ERROR', error);
}

/** Whether a row, written through `pg` or Prisma, names a workspace that has been erased. */
export function lacksWorkspace(error: unknown): boolean {
  const { code, message } = error as Error & { code?: string };
  return (code === '23503' || code === 'P2003') && message.includes('_workspace_id_fkey');
}
