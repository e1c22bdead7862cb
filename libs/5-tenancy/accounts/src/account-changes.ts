import { Injectable } from '@nestjs/common';
import { Database, type PrismaTransaction } from '#database';
import { NotFound } from '#errors';
import { KeyedLimit } from '#lifecycle';
import { Authenticator } from './authenticator.js';
import { type Author, organizationIdOf } from './caller.js';
import { assertStillEntitled } from './still-entitled.js';
import { type Settings, WorkspaceSettings } from './workspace-settings.js';

type Urgency = 'ordinary' | 'urgent';

/**
 * Runs an organization's account changes one at a time, so that no key is issued in a workspace
 * that is being deleted, and two deletions cannot each leave the other's workspace as the last.
 */
@Injectable()
export class AccountChanges {
  /** Waiting for the locks in Postgres instead would hold a connection for each change. */
  private readonly queues = {
    ordinary: new KeyedLimit(1),
    // What stops an organization's flood of changes does not wait behind it.
    urgent: new KeyedLimit(1),
    operator: new KeyedLimit(1),
  };

  constructor(
    private readonly database: Database,
    private readonly authenticator: Authenticator,
    private readonly settings: WorkspaceSettings,
  ) {}

  async run<Result>(
    by: Author,
    work: (tx: PrismaTransaction) => Promise<Result>,
    urgency: Urgency = 'ordinary',
  ): Promise<Result> {
    const id = organizationIdOf(by);
    const result = await this.queueOf(by, urgency).run(id, () =>
      this.database.prisma.$transaction(async (tx) => {
        const found = await tx.$executeRaw`
          SELECT FROM organizations WHERE id = ${id} AND deleted_at IS NULL FOR NO KEY UPDATE`;
        if (!found) throw new NotFound('organization');
        if ('apiKey' in by) await assertStillEntitled(tx, by);
        return work(tx);
      }),
    );
    this.authenticator.forget(id);
    return result;
  }

  /** For what a workspace holds. Its settings stay as given, and it is not deleted meanwhile. */
  inWorkspace<Result>(
    by: Author,
    workspaceId: string,
    work: (tx: PrismaTransaction, settings: Settings) => Promise<Result>,
  ): Promise<Result> {
    return this.queueOf(by, 'ordinary').run(organizationIdOf(by), () =>
      this.database.prisma.$transaction(async (tx) => {
        const settings = await this.settings.lock(tx, workspaceId);
        if ('apiKey' in by) await assertStillEntitled(tx, by);
        return work(tx, settings);
      }),
    );
  }

  private queueOf(by: Author, urgency: Urgency): KeyedLimit {
    return this.queues['operatorFor' in by ? 'operator' : urgency];
  }
}
