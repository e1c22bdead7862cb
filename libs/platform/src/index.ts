export * from './config/config.js';
export * from './config/package-root.js';
export * from './data/bytes.js';
export * from './data/format-bytes.js';
export * from './data/free-bytes.js';
export * from './data/ids.js';
export * from './data/is-same-secret.js';
export * from './data/pages.js';
export type { Sql } from './database/connections.js';
export * from './database/database.js';
export {
  CommitInDoubt,
  DatabaseUnavailable,
  StatementRefused,
  translatePrismaError,
} from './database/database-errors.js';
export * from './database/database-health.js';
export type * as Rows from './database/generated/client.js';
export * from './database/generated/enums.js';
export { migrate } from './database/migrate/migrate.js';
export { PoolShare } from './database/shared-pool.js';
export * from './database/shared-trips.js';
export * from './errors/error-codes.js';
export * from './errors/errors.js';
export * from './errors/quillgate-error.js';
export * from './errors/startup-error.js';
export type { ErrorBody } from './http/error-answer.js';
export * from './http/serve.js';
export * from './lifecycle/deadline.js';
export * from './lifecycle/keyed-limit.js';
export * from './lifecycle/lifecycle.js';
export * from './lifecycle/pause.js';
export * from './outbound/outbound-failed.js';
export * from './outbound/outbound.js';
export * from './platform.module.js';
export * from './redis/redis.js';
export { reconnectDelay } from './redis/redis-options.js';
export { Log } from './telemetry/log.js';
export * from './telemetry/metrics.js';
export * from './telemetry/traces.js';
export * from './threads/threads.js';
export * from './vault/fingerprints.js';
export * from './vault/installation-secrets.js';
export * from './vault/open-vault.js';
export * from './vault/rekey.js';
export * from './vault/sealed-columns.js';
export { Vault } from './vault/vault.js';
