export { Batcher, inOrderOf } from './batcher.js';
export { type Sql, write } from './connections.js';
export {
  CommitInDoubt,
  DatabaseUnavailable,
  lacksWorkspace,
  StatementRefused,
  TransactionInterrupted,
} from './database-errors.js';
export { DatabaseHealth } from './database-health.js';
export { Database } from './database.js';
export { GENERATION } from './migrate/database-version.js';
export { migrate } from './migrate/migrate.js';
export {
  DEFAULT_PAGE_SIZE,
  cutPage,
  mapPage,
  type Page,
  type PageRequest,
  readPage,
} from './pages.js';
export type { Transaction } from './prisma-bridge.js';
export { PoolShare } from './shared-pool.js';
export { checkPostgres } from './start/check-postgres.js';
export { checkPrivileges } from './start/check-privileges.js';
export { type Precondition, versioned, versionOf } from './versions.js';
export type * as Rows from './generated/client.js';
export * from './generated/enums.js';
export * from './owns-tables.js';
