import { Injectable } from '@nestjs/common';
import {
  Database,
  Forbidden,
  KeyedLimit,
  NotFound,
  type PrismaTransaction,
  Unauthenticated,
} from '#platform';
import { Authenticator } from './authenticator.js';
import { type Author, type Caller, type MemberCaller, organizationIdOf } from './caller.js';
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

/** A leaked key must not use its time in a cache or a queue to issue itself a successor. */
async function assertStillEntitled(
  tx: PrismaTransaction,
  { apiKey, member }: Caller,
): Promise<void> {
  if (member) return assertStillMember(tx, member);
  const [now] = await tx.$queryRaw<{ role: string; suspended: boolean }[]>`
    SELECT k.role::text, o.suspended
    FROM api_keys k
    JOIN workspaces w ON w.id = k.workspace_id
    JOIN organizations o ON o.id = w.organization_id
    WHERE k.id = ${apiKey.id} AND k.deleted_at IS NULL`;
  if (!now || (apiKey.role === 'admin' && now.role !== 'admin')) {
    throw new Unauthenticated('The API key has just been deleted, or has lost the role admin.');
  }
  if (now.suspended) throw new Forbidden('suspended', 'The organization is suspended.');
}

async function assertStillMember(
  tx: PrismaTransaction,
  member: MemberCaller['member'],
): Promise<void> {
  const [now] = await tx.$queryRaw<{ role: string; suspended: boolean }[]>`
    SELECT m.role::text, o.suspended
    FROM sessions s
    JOIN members m ON m.id = s.member_id
    JOIN organizations o ON o.id = m.organization_id
    WHERE s.hash = ${member.sessionHash}`;
  if (!now) throw new Unauthenticated('The session has ended. Sign in again.');
  if (now.role !== member.role) throw new Forbidden('role', 'Your role has just been changed.');
  if (now.suspended) throw new Forbidden('suspended', 'The organization is suspended.');
}
