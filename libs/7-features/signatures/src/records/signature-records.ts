import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '#accounts';
import { Batcher, Database, inOrderOf, StatementRefused } from '#database';
import { StorageFull } from '#documents';
import { NotFound, VersionChanged } from '#errors';
import { type Metadata, SIGNATURE_COLUMNS, type SignatureRow } from './signature-row.js';

/**
 * Reads and changes stored signatures. Before a change, check that the signature is in the caller's
 * workspace.
 */
@Injectable()
export class SignatureRecords {
  private readonly reads = new Batcher(async (ids: string[]) => {
    // The subquery hides the list's length. Postgres would plan each short batch afresh.
    const text = `SELECT ${SIGNATURE_COLUMNS} FROM signatures s
      WHERE id = ANY ((SELECT $1::text[])::text[])`;
    return inOrderOf(ids, await this.database.query<SignatureRow>(text, [ids]));
  });

  constructor(
    private readonly database: Database,
    private readonly audit: AuditLog,
  ) {}

  async get(workspaceId: string, id: string): Promise<SignatureRow> {
    const row = await this.reads.add(id, { owner: workspaceId });
    if (row?.workspaceId !== workspaceId) throw new NotFound('signature');
    // A copy, since two readers of one signature may have been in the same batch.
    return { ...row };
  }

  async traceparentOf(id: string): Promise<string | null> {
    const [row] = await this.database.query<{ traceparent: string | null }>(
      'SELECT traceparent_of($1) AS traceparent',
      [id],
    );
    return row!.traceparent;
  }

  /** The workspace in which an API key has made signatures, if it has made any. */
  async workspaceOfKey(apiKeyId: string): Promise<string | undefined> {
    const any = await this.database.prisma.signature.findFirst({
      where: { apiKeyId },
      select: { workspaceId: true },
    });
    return any?.workspaceId;
  }

  /** The audit event omits the metadata's values, since erasure must be able to remove them all. */
  /** @param expected What the metadata must still be. */
  async setMetadata(
    by: Caller,
    id: string,
    metadata: Metadata,
    expected?: Metadata,
  ): Promise<void> {
    const entry = {
      action: 'signature.changed',
      targetId: id,
      changes: { metadata: '[hidden]' },
    } as const;
    await this.audit
      .recording(by, [entry])
      .query('SELECT id FROM set_metadata($1, $2, $3, $4, $5) id', [
        by.organization.id,
        id,
        JSON.stringify(metadata),
        by.limits['storage-bytes'],
        expected ? JSON.stringify(expected) : null,
      ])
      .catch((error: unknown) => {
        const isStale = error instanceof StatementRefused && error.reason === 'metadata-changed';
        throw isStale ? new VersionChanged() : error;
      })
      .catch(StorageFull.rethrow);
  }

  async erase(by: Caller, id: string): Promise<void> {
    await this.audit.recording(by, [{ action: 'signature.erased', targetId: id }]).query(
      `SELECT id FROM (
         SELECT id FROM signatures WHERE id = $1 AND erased_at IS NULL FOR NO KEY UPDATE
       ) unerased, erase_signature(id)`,
      [id],
    );
  }

  /**
   * Only an erased signature can release its reference. The signature still shows the reference
   * afterwards.
   */
  async releaseReference(by: Caller, id: string): Promise<void> {
    await this.audit
      .recording(by, [{ action: 'signature.reference_released', targetId: id }])
      .query(
        // The condition is written so that only the primary key's index matches it.
        `UPDATE signatures SET reference_key = NULL
       WHERE id = $1 AND (erased_at IS NOT NULL AND reference_key IS NOT NULL) IS TRUE RETURNING id`,
        [id],
      );
  }
}
