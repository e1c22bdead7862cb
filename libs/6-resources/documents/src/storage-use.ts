import { Injectable } from '@nestjs/common';
import { formatBytes } from '#data';
import { Batcher, Database, StatementRefused } from '#database';
import { QuotaExceeded } from '#errors';

export class StorageFull extends QuotaExceeded {
  constructor(limit: number) {
    super(
      'storage-bytes',
      limit,
      `The organization's storage-bytes quota of ${formatBytes(limit)} has no room for this. ` +
        'Delete signatures, signing requests, uploads or verifications, or ask the operator for more.',
    );
  }

  /** For a statement that calls `check_storage`. */
  static rethrow(this: void, error: unknown): never {
    const isFull = error instanceof StatementRefused && error.reason === 'storage-quota';
    throw isFull ? new StorageFull(Number(error.facts.limit)) : error;
  }
}

/**
 * How many bytes organizations store. The statements that store and erase content keep the count.
 */
@Injectable()
export class StorageUse {
  private readonly reads = new Batcher((ids: string[]) => this.readAll(ids));

  constructor(private readonly database: Database) {}

  bytesOf(organizationId: string): Promise<number> {
    return this.reads.add(organizationId, { owner: organizationId });
  }

  async byOrganization(): Promise<Map<string, number>> {
    const sums = await this.database.prisma.storageCount.groupBy({
      by: 'organizationId',
      _sum: { bytes: true },
    });
    return new Map(sums.map(({ organizationId, _sum }) => [organizationId, Number(_sum.bytes)]));
  }

  private async readAll(ids: string[]): Promise<number[]> {
    const rows = await this.database.query<{ id: string; bytes: number }>(
      `SELECT organization_id AS id, sum(bytes)::float8 AS bytes FROM storage_counts
       WHERE organization_id = ANY ($1) GROUP BY 1`,
      [ids],
    );
    return ids.map((id) => rows.find((row) => row.id === id)?.bytes ?? 0);
  }
}
