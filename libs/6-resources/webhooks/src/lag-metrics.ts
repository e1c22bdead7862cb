import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database';
import { Metrics, type Reading } from '#telemetry';

/** A scrape reads the oldest row of at most so many workspaces, and so many receivers. */
const MAX_READ = 10_000;

/** How far the whole installation's webhooks are behind. */
@Injectable()
export class LagMetrics implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly metrics: Metrics,
  ) {}

  onModuleInit(): void {
    this.metrics.readOnScrape(async () => [await this.lag()]);
  }

  private async lag(): Promise<Reading> {
    const rows = await this.database.query<{ stage: string; seconds: number }>(
      'SELECT * FROM webhook_lag($1)',
      [MAX_READ],
    );
    return {
      name: 'quillgate_webhook_lag_seconds',
      help: 'How long the oldest event, or delivery that is due, has waited.',
      samples: rows.map(({ stage, seconds }) => [{ stage }, seconds]),
    };
  }
}
