import { Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { type TableOwner, type Tables, tablesOf, type TenantTable } from '#database';

export interface Registration {
  owner: TableOwner;
  tables: (TenantTable & { name: string })[];
}

/** What the libraries have registered with `@OwnsTables`. */
@Injectable()
export class TableRegistry {
  constructor(private readonly discovery: DiscoveryService) {}

  /** Complete once every provider exists, so not yet in a constructor. */
  all(): Registration[] {
    return this.discovery.getProviders().flatMap(({ metatype, instance }) => {
      const tables = metatype && tablesOf(metatype);
      return tables ? { owner: instance as TableOwner, tables: tenantTablesIn(tables) } : [];
    });
  }
}

function tenantTablesIn(tables: Tables): Registration['tables'] {
  return Object.entries(tables).flatMap(([name, table]) =>
    'erasedWith' in table ? { name, ...table } : [],
  );
}
