import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { SignedValues } from './levels/signed-values.js';
import { Cancelled } from './signature-errors.js';
import { Signatures } from './signatures.js';

const STEP = 200;

/** Erases what a deleted workspace or organization has in this library's tables. */
@Injectable()
export class SignatureErasure {
  constructor(
    private readonly database: Database,
    private readonly signatures: Signatures,
    private readonly signed: SignedValues,
  ) {}

  /** One bounded step. True once nothing is left; signatures that have started end first. */
  async ofWorkspace(workspaceId: string): Promise<boolean> {
    await this.signatures.cancelWaiting(workspaceId);
    // These could wait a day for their timestamp.
    for (const value of await this.signed.inWorkspace(workspaceId, STEP)) {
      await this.signed.end(value, { error: new Cancelled().report });
    }
    const ended = await this.database.prisma.signature.findMany({
      where: { workspaceId, completedAt: { not: null } },
      select: { id: true },
      take: STEP,
    });
    const ids = ended.map(({ id }) => id);
    // One by one, so that no statement holds the locks of many shared blobs.
    for (const id of ids) await this.database.query('SELECT erase_signature($1)', [id]);
    await this.database.query('DELETE FROM signatures WHERE id = ANY ($1)', [ids]);
    if (
      await this.database.prisma.signature.findFirst({
        where: { workspaceId },
        select: { id: true },
      })
    ) {
      return false;
    }

    const step = { where: { workspaceId }, limit: STEP };
    const batches = await this.database.prisma.batch.deleteMany(step);
    const templates = await this.database.prisma.template.deleteMany(step);
    return Math.max(batches.count, templates.count) < STEP;
  }

  /** Once its workspaces are gone. */
  async ofOrganization(organizationId: string): Promise<void> {
    await this.database.prisma.lane.deleteMany({ where: { organizationId } });
    await this.database.prisma.signedValueCount.deleteMany({ where: { organizationId } });
    await this.database.prisma.usageCount.deleteMany({ where: { organizationId } });
  }
}
