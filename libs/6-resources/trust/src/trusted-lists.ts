import { Injectable } from '@nestjs/common';
import { Config, type TrustedListConfig } from '#config';
import { Database } from '#database';
import { DocumentRejected, NotFound } from '#errors';
import { isListRefused } from '#trusted-lists';
import { HeldLists } from './held-lists.js';
import { ListIntake } from './list-intake.js';
import { ListRefresher } from './list-refresher.js';
import { type ListStatus, listStatuses } from './list-status.js';
import { recordImport } from './source-store.js';

/** What a tenant sees of a name that it may put in its `trustedLists`. */
export interface OfferedList {
  name: string;
  lists: { territory: string; sequence: number; nextUpdate: string | null }[];
}

/** The use cases of the operator's routes, and of the tenants' one. */
@Injectable()
export class TrustedLists {
  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly intake: ListIntake,
    private readonly refresher: ListRefresher,
    private readonly held: HeldLists,
  ) {}

  offered(): OfferedList[] {
    return this.config.trustedLists.map(({ name }) => ({
      name,
      lists: this.held
        .named([name])
        .map(({ territory, sequence, nextUpdate }) => ({ territory, sequence, nextUpdate })),
    }));
  }

  statuses(): Promise<ListStatus[]> {
    return listStatuses(this.database, this.config.trustedLists);
  }

  /** A list that fails is reported in its row. */
  async refresh(name: string): Promise<ListStatus[]> {
    const config = this.configOf(name);
    await this.refresher.refresh(config);
    await this.held.reload();
    return listStatuses(this.database, [config]);
  }

  async import(name: string, file: Buffer): Promise<ListStatus> {
    const config = this.configOf(name);
    const territory = await this.intake.accept(config, file).catch((error: unknown) => {
      throw isListRefused(error) ? new DocumentRejected(error.reason, error.message) : error;
    });
    await recordImport(this.database, name, territory);
    await this.held.reload();
    const statuses = await listStatuses(this.database, [config]);
    return statuses.find((status) => status.territory === territory)!;
  }

  private configOf(name: string): TrustedListConfig {
    const config = this.config.trustedLists.find((each) => each.name === name);
    if (!config) throw new NotFound('name in QGW_TRUSTED_LISTS');
    return config;
  }
}
