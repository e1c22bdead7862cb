import { Unavailable } from './errors.js';

export class DatabaseUnavailable extends Unavailable {
  /** @param inDoubt The statement had been sent, so it may have been committed. */
  constructor(
    readonly inDoubt: boolean,
    cause?: unknown,
  ) {
    super('The database cannot be reached. Please retry.', { reason: 'database' }, cause);
  }
}

/** SQLSTATE classes: connection, transaction rollback, resources, operator intervention, read-only. */
export const PASSING_TROUBLE = /^(08|40|53|57|25006)/;
/** Prisma's codes for a server that cannot be reached, a timeout and a lost connection. */
const PRISMA_TROUBLE = /^(P1001|P1002|P1008|P1017|P2024|P2028|P2034|P2037|E[A-Z]+)$/;
/** `pg` gives these no code. */
const DRIVER_TROUBLE =
  /^(Connection terminated|timeout exceeded|Query read timeout|Client has enc)/;

/** For an error from Prisma, which passes some of the driver's errors on and wraps others. */
export function translatePrismaError(error: unknown): unknown {
  const { code, message, cause, meta } = error as Error & {
    code?: string;
    cause?: { originalCode?: string };
    meta?: { driverAdapterError?: { cause?: { originalCode?: string } } };
  };
  const sqlState = (meta?.driverAdapterError?.cause ?? cause)?.originalCode ?? code ?? '';
  const passing =
    PRISMA_TROUBLE.test(code ?? '') ||
    PASSING_TROUBLE.test(sqlState) ||
    DRIVER_TROUBLE.test(message);
  return passing ? new DatabaseUnavailable(true, error) : error;
}
