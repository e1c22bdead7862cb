import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Config } from '#config';
import { Database } from '#database';
import { Metrics, type Reading } from '#telemetry';

/**
 * Reports when each signer's next certificate expires. Expired certificates are left out, so that
 * they do not hide the next one.
 */
@Injectable()
export class ExpiryMetrics implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly config: Config,
    private readonly metrics: Metrics,
  ) {}

  onModuleInit(): void {
    this.metrics.readOnScrape(async () => [await this.nextExpiries()]);
  }

  private async nextExpiries(): Promise<Reading> {
    const rows = await this.database.query<{ signer: string; at: Date }>(
      `SELECT name AS signer, not_after AS at FROM unnest($1::text[]) name, LATERAL (
         SELECT not_after FROM credentials
         WHERE signer = name AND not_after > (SELECT queue_now()) AND kind <> 'sandbox'
         ORDER BY not_after LIMIT 1
       ) next`,
      [this.config.signers.map(({ name }) => name)],
    );
    return {
      name: 'quillgate_next_certificate_expiry_timestamp_seconds',
      help: "When the next of the signer's certificates expires, the sandbox's aside.",
      samples: rows.map(({ signer, at }) => [{ signer }, at.getTime() / 1000]),
    };
  }
}
