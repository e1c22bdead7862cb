import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Config } from '#config';
import { Database } from '#database';
import { Metrics, type Reading } from '#telemetry';
import { type ListStatus, listStatuses } from './list-status.js';

@Injectable()
export class ListMetrics implements OnModuleInit {
  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly metrics: Metrics,
  ) {}

  onModuleInit(): void {
    this.metrics.readOnScrape(() => this.read());
  }

  private async read(): Promise<Reading[]> {
    const configs = this.config.trustedLists;
    const rows = configs.length > 0 ? await listStatuses(this.database, configs) : [];
    const empty = configs.filter(({ name }) => !rows.some((row) => row.name === name));
    return [
      {
        name: 'quillgate_trusted_list_failing',
        help: 'Whether the list was refused or could not be fetched, or none is held for its name.',
        samples: [
          ...rows.map((row): Sample => [labelsOf(row), row.error !== null]),
          ...empty.map(({ name }): Sample => [labelsOf({ name, territory: null }), true]),
        ],
      },
      {
        name: 'quillgate_trusted_list_next_update_timestamp_seconds',
        help: 'When the list that is held says that its next issue is due.',
        samples: rows
          .filter(({ nextUpdate }) => nextUpdate)
          .map((row) => [labelsOf(row), row.nextUpdate!.getTime() / 1000]),
      },
    ];
  }
}

type Sample = Reading['samples'][number];

function labelsOf({ name, territory }: Pick<ListStatus, 'name' | 'territory'>): Sample[0] {
  return { list: name, territory: territory ?? '' };
}
