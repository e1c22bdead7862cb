import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Organizations, Workspaces } from '#accounts';
import { Database, type Tenant } from '#database';
import { Deadline, Lifecycle } from '#lifecycle';
import { RoundRobin } from './round-robin.js';
import { type Registration, TableRegistry } from './table-registry.js';

const EVERY_MS = 1000;
const TENANTS_AT_ONCE = 1000;
const ROWS_A_STEP = 500;

/** How many rows a step erased: 0 if the rest must wait, and `null` if none is left. */
type Progress = number | null;

/** Erases deleted workspaces and organizations. They take turns, one bounded step each. */
@Injectable()
export class ErasureLoop implements OnApplicationBootstrap {
  private libraries: Registration[] = [];

  constructor(
    private readonly workspaces: Workspaces,
    private readonly organizations: Organizations,
    private readonly registry: TableRegistry,
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.libraries = this.registry.all();
    const { workspaces, organizations } = this;
    this.start('workspace', () => workspaces.deleted(TENANTS_AT_ONCE), workspaces);
    this.start('organization', () => organizations.deletedAndEmpty(TENANTS_AT_ONCE), organizations);
  }

  private start(
    tenant: Tenant,
    findDeleted: () => Promise<string[]>,
    tenants: Workspaces | Organizations,
  ): void {
    const turns = new RoundRobin(async (id) => {
      // Looks twice before it believes that nothing is left: a signature that ended during the
      // first pass may have added an event to a table that had already been found empty.
      const erased = (await this.eraseStep(tenant, id)) ?? (await this.eraseStep(tenant, id));
      // A request that was under way may still add a row. Its foreign key then fails this turn.
      if (erased === null) await tenants.purge(id);
      return Boolean(erased);
    });
    this.lifecycle.repeat(`erase-${tenant}s`, EVERY_MS, async () => {
      const until = Deadline.in(EVERY_MS);
      await turns.run(await findDeleted(), until);
    });
  }

  private async eraseStep(tenant: Tenant, id: string): Promise<Progress> {
    let total: Progress = null;
    for (const library of this.libraries) {
      const erased = await this.eraseIn(library, tenant, id);
      if (erased !== null) total = (total ?? 0) + erased;
    }
    return total;
  }

  /** Works on the library's first table that still holds rows of the tenant. */
  private async eraseIn(library: Registration, tenant: Tenant, id: string): Promise<Progress> {
    const cancelled = tenant === 'workspace' && (await library.owner.cancelWork?.(id, ROWS_A_STEP));
    if (cancelled) return cancelled;
    for (const { name, erasedWith, eraser } of library.tables) {
      if (erasedWith !== tenant) continue;
      const call = eraser
        ? `${eraser}($1, $2)`
        : `delete_tenant_rows($1, $2, '${name}', '${tenant}_id')`;
      const [row] = await this.database.query<{ erased: Progress }>(`SELECT ${call} AS erased`, [
        id,
        ROWS_A_STEP,
      ]);
      if (row!.erased !== null) return row!.erased;
    }
    return null;
  }
}
