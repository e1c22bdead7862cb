import { SetMetadata } from '@nestjs/common';

const TABLES = Symbol('tables');

export type Tenant = 'workspace' | 'organization';

/** A table whose rows name their tenant in an indexed `workspace_id` or `organization_id`. */
export interface TenantTable {
  erasedWith: Tenant;
  /**
   * A database function `(tenant id, limit)`, if deleting the rows is not enough. Like
   * `delete_tenant_rows`, it returns how many it deleted, or null once the tenant has none left.
   */
  eraser?: string;
  /** Two database functions that enforce the workspace's `retentionDays`. */
  retention?: {
    /** `(workspace id)`: the time from which the oldest unerased row's age counts. */
    oldest: string;
    /** `(workspace id)`: the cutoff, if another setting gives it. Null keeps everything. */
    since?: string;
    /** `(workspace id, limit)`: erases rows that are past retention, and returns how many. */
    eraser: string;
  };
  /** SQL for what one row counts against `storage-bytes`. Writers call `count_storage` with it. */
  storageBytes?: string;
}

/** Tenant data that is gone by the time that the tenant's rows in another table are. */
export interface DependentTable extends Pick<TenantTable, 'storageBytes'> {
  goesWith: string;
}

/** The tenants themselves. A row is deleted last, once no other table holds anything of it. */
export interface RootTable {
  isTenant: true;
}

/** What the operator still needs of a deleted organization: counts, and whose they are. */
export interface BillingTable {
  keptForBilling: true;
}

/** A table that needs no erasure, with the reason. */
export interface OtherTable {
  notTenantData: string;
}

/** By name. A library's tables are emptied in this order, each before the next is begun. */
export type Tables = Record<
  string,
  TenantTable | DependentTable | RootTable | BillingTable | OtherTable
>;

/** What a provider with `@OwnsTables` may do besides. */
export interface TableOwner {
  /** Ends up to `limit` of a deleted workspace's unfinished jobs, and returns how many. */
  cancelWork?(workspaceId: string, limit: number): Promise<number>;
  /** Tasks that delete what has expired for any tenant, by name. Each should end within `forMs`. */
  readonly purges?: Record<string, (forMs: number) => Promise<unknown>>;
}

/**
 * Registers a library's tables for erasure and retention. The worker finds every provider that has
 * this decorator, and a test fails for a table that none of them names.
 */
export function OwnsTables(tables: Tables): ClassDecorator {
  return SetMetadata(TABLES, tables);
}

export function tablesOf(provider: object): Tables | undefined {
  return Reflect.getMetadata(TABLES, provider) as Tables | undefined;
}
