import { Injectable } from '@nestjs/common';
import { Database, type Transaction } from '#database';
import { NotFound } from '#errors';
import { KeyedLimit } from '#lifecycle';
import type { Actor } from './actor.js';
import { Authenticator } from './authenticator.js';
import type { Author } from './caller.js';
import { assertStillEntitled } from './still-entitled.js';
import { type Settings, WorkspaceSettings } from './workspace-settings.js';

type Urgency = 'ordinary' | 'urgent';

/**
 * Runs an organization's account changes one at a time, so that no key is issued in a workspace
 * that is being deleted, and two deletions cannot each leave the other's workspace as the last.
 */
@Injectable()
export class AccountChanges {
  /**
   * Changes queue in the process, because each would hold a connection while it waited in Postgres.
   */
  private readonly queues = {
    ordinary: new KeyedLimit(1),
    // A change that stops a flood of changes, such as deleting a key, must not wait behind it.
    urgent: new KeyedLimit(1),
    privileged: new KeyedLimit(1),
  };

  constructor(
    private readonly database: Database,
    private readonly authenticator: Authenticator,
    private readonly settings: WorkspaceSettings,
  ) {}

  async run<Result>(
    by: Author<Actor>,
    work: (tx: Transaction) => Promise<Result>,
    urgency: Urgency = 'ordinary',
  ): Promise<Result> {
    const id = by.organization.id;
    const result = await this.queueOf(by, urgency).run(id, () =>
      this.database.transaction(async (tx) => {
        const [found] = await tx.query(
          `SELECT FROM organizations WHERE id = $1 AND deleted_at IS NULL FOR NO KEY UPDATE`,
          [id],
        );
        if (!found) throw new NotFound('organization');
        await assertStillEntitled(tx, by.actor);
        return work(tx);
      }),
    );
    this.authenticator.forget(id);
    return result;
  }

  /**
   * Changes a workspace's resources. Until the commit, its settings cannot change and it cannot be
   * deleted.
   */
  inWorkspace<Result>(
    by: Author<Actor>,
    workspaceId: string,
    work: (tx: Transaction, settings: Settings) => Promise<Result>,
  ): Promise<Result> {
    return this.queueOf(by, 'ordinary').run(by.organization.id, () =>
      this.database.transaction(async (tx) => {
        const settings = await this.settings.lock(tx, workspaceId);
        await assertStillEntitled(tx, by.actor);
        return work(tx, settings);
      }),
    );
  }

  private queueOf({ actor }: Author<Actor>, urgency: Urgency): KeyedLimit {
    const isTenant = actor.type !== 'operator' && actor.type !== 'service';
    return this.queues[isTenant ? urgency : 'privileged'];
  }
}
