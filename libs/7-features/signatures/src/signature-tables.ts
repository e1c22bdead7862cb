import { Injectable } from '@nestjs/common';
import { Database, OwnsTables, type TableOwner } from '#database';
import { SignedValues } from './levels/signed-values.js';
import { KeptOptions } from './retry/kept-options.js';
import { Cancellations } from './schedule/cancellations.js';
import { Cancelled } from './signature-errors.js';

@Injectable()
@OwnsTables({
  signatures: {
    erasedWith: 'workspace',
    eraser: 'delete_signatures',
    retention: { oldest: 'oldest_signature', eraser: 'erase_old_signatures' },
    storageBytes: 'metadata_bytes(metadata)',
  },
  metadata_terms: { goesWith: 'signatures' },
  // Batches come after signatures, since a batch must end first: its event deletes its callback.
  batches: { erasedWith: 'workspace' },
  templates: { erasedWith: 'workspace' },
  // A signature's rows in these three tables go when it ends, which is before it can be deleted.
  awaited_members: { goesWith: 'signatures' },
  backlog: { goesWith: 'signatures' },
  signed_values: { goesWith: 'signatures' },
  lanes: { erasedWith: 'organization' },
  signed_value_counts: { erasedWith: 'organization' },
  month_counts: { erasedWith: 'organization' },
  usage_counts: { keptForBilling: true },
  outcome_counts: { notTenantData: 'Totals over all tenants, for the metrics.' },
  signers: { notTenantData: "The operator's signers." },
  slots: { notTenantData: "The signers' capacity. A slot forgets its signature when that ends." },
  slot_requests: { notTenantData: 'Random tokens of requests that wait for a slot.' },
})
export class SignatureTables implements TableOwner {
  readonly purges = { 'wipe-old-options': () => this.options.wipeOld() };

  constructor(
    private readonly database: Database,
    private readonly cancellations: Cancellations,
    private readonly signed: SignedValues,
    private readonly options: KeptOptions,
  ) {}

  /** A signature that holds a slot is left to finish. */
  async cancelWork(workspaceId: string, limit: number): Promise<number> {
    const waiting = await this.database.query<{ signer: string; ids: string[] }>(
      'SELECT signer, array_agg(id) AS ids FROM waiting_in_workspace($1, $2) GROUP BY 1',
      [workspaceId, limit],
    );
    for (const group of waiting) await this.cancellations.cancel({ workspaceId, ...group });
    // Signed values are cancelled too, since they could wait a day for their timestamp.
    const values = await this.signed.inWorkspace(workspaceId, limit);
    for (const value of values) await this.signed.end(value, { error: new Cancelled().report });
    return waiting.reduce((sum, { ids }) => sum + ids.length, values.length);
  }
}
