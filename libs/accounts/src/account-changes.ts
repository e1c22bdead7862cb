import { Injectable } from '@nestjs/common';
import { Database, KeyedLimit, NotFound, type PrismaTransaction, Unauthenticated } from '#platform';
import { Authenticator } from './authenticator.js';
import { type Author, organizationIdOf } from './caller.js';

/**
 * Runs an organization's account changes one at a time, so that no key is issued in a workspace
 * that is being deleted, and two deletions cannot each leave the other's workspace as the last.
 */
@Injectable()
export class AccountChanges {
  /** Waiting for the lock in Postgres instead would let one organization empty the pool. */
  private readonly organizations = new KeyedLimit(1);

  constructor(
    private readonly database: Database,
    private readonly authenticator: Authenticator,
  ) {}

  async run<Result>(by: Author, work: (tx: PrismaTransaction) => Promise<Result>): Promise<Result> {
    const id = organizationIdOf(by);
    const result = await this.organizations.run(id, () =>
      this.database.prisma.$transaction(async (tx) => {
        const found = await tx.$executeRaw`
          SELECT FROM organizations WHERE id = ${id} AND deleted_at IS NULL FOR NO KEY UPDATE`;
        if (!found) throw new NotFound('organization');
        if ('apiKey' in by) await assertStillAdmin(tx, by.apiKey.id);
        return work(tx);
      }),
    );
    this.authenticator.forget(id);
    return result;
  }
}

/** A leaked key must not use its last second in a cache to issue itself a successor. */
async function assertStillAdmin(tx: PrismaTransaction, id: string): Promise<void> {
  if (await tx.apiKey.count({ where: { id, role: 'admin', deletedAt: null } })) return;
  throw new Unauthenticated('The API key has just been deleted, or has lost the role admin.');
}
