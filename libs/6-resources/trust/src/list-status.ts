import type { TrustedListConfig } from '#config';
import type { Sql } from '#database';
import { storedLists } from './list-store.js';
import { sourceFailures } from './source-store.js';

/** A list that is held, or one that has only failed so far. That one has no `sequence`. */
export interface ListStatus {
  name: string;
  territory: string | null;
  sequence: number | null;
  nextUpdate: Date | null;
  services: number;
  /** Why the last fetch failed, or its list was refused. */
  error: string | null;
}

export async function listStatuses(sql: Sql, configs: TrustedListConfig[]): Promise<ListStatus[]> {
  const [stored, failures] = [await storedLists(sql, configs), await sourceFailures(sql, configs)];
  return configs.flatMap(({ name }) => {
    const rows = new Map<string | null, ListStatus>();
    for (const { territory, sequence, nextUpdate, services } of stored.filter(isOf(name))) {
      rows.set(territory, { name, territory, sequence, nextUpdate, services, error: null });
    }
    for (const { territory, error } of failures.filter(isOf(name))) {
      const none = { name, territory, sequence: null, nextUpdate: null, services: 0 };
      rows.set(territory, { ...none, ...rows.get(territory), error });
    }
    return [...rows.values()];
  });
}

function isOf(name: string): (row: { name: string }) => boolean {
  return (row) => row.name === name;
}
