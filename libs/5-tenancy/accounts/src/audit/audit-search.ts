import { Injectable } from '@nestjs/common';
import { Database, DEFAULT_PAGE_SIZE, type Page, type PageRequest, readPage } from '#database';
import type { RecordedActor, RecordedEvent } from '../audit-log.js';
import type { Caller } from '../caller.js';
import { EVENT_COLUMNS } from './audit-chain.js';
import { AuditNames } from './audit-names.js';
import { describeEvent } from './describe-event.js';

export interface AuditEvent extends RecordedEvent {
  description: string;
  workspaceName: string | null;
}

export interface AuditFilter extends PageRequest {
  action?: string;
  targetId?: string;
  workspaceId?: string;
  actorId?: string;
  createdAfter?: Date;
  createdBefore?: Date;
}

/** The expression of an index, word for word. */
const ACTOR_ID = "coalesce(actor ->> 'id', 'operator')";

const CONDITIONS = {
  action: 'action =',
  targetId: 'target_id =',
  workspaceId: 'workspace_id =',
  actorId: `${ACTOR_ID} =`,
  createdAfter: 'created_at >',
  createdBefore: 'created_at <',
} satisfies Record<Exclude<keyof AuditFilter, keyof PageRequest>, string>;

/** Reads the whole organization's audit log. */
@Injectable()
export class AuditSearch {
  constructor(
    private readonly database: Database,
    private readonly names: AuditNames,
  ) {}

  async list({ organization }: Caller, filter: AuditFilter): Promise<Page<AuditEvent>> {
    const page = await readPage(filter, ({ after, order }) => {
      const values: unknown[] = [];
      const bind = (value: unknown): string => `$${values.push(value)}`;
      const where = [`organization_id = ${bind(organization.id)}`];
      for (const [name, condition] of Object.entries(CONDITIONS)) {
        const value = filter[name as keyof typeof CONDITIONS];
        if (value !== undefined) where.push(`${condition} ${bind(value)}`);
      }
      if (after) where.push(`(created_at, id) < (${bind(after.createdAt)}, ${bind(after.id)})`);
      return this.database.query<RecordedEvent>(
        `SELECT ${EVENT_COLUMNS} FROM audit_events WHERE ${where.join(' AND ')}
         ORDER BY created_at DESC, id DESC LIMIT ${bind(order.take)}`,
        values,
      );
    });
    const names = await this.names.in(organization.id, page.data);
    const data = page.data.map((event) => {
      const known = names.get(event.id)!;
      const workspaceName = known.get(event.workspaceId ?? '') ?? null;
      return { ...event, description: describeEvent(event, known), workspaceName };
    });
    return { ...page, data };
  }

  /** Everyone who is in the log, with their latest name. It reads one index entry for each. */
  async actors({ organization }: Caller, request: PageRequest): Promise<Page<RecordedActor>> {
    const { limit = DEFAULT_PAGE_SIZE, after } = request;
    const latestBefore = (id: string): string =>
      `SELECT ${ACTOR_ID} AS id, actor FROM audit_events
       WHERE organization_id = $1 AND ${ACTOR_ID} < ${id}
       ORDER BY ${ACTOR_ID} DESC, created_at DESC LIMIT 1`;
    const rows = await this.database.query<{ id: string; actor: RecordedActor }>(
      `WITH RECURSIVE found AS (
         (${latestBefore('$2')})
         UNION ALL SELECT next.* FROM found, LATERAL (${latestBefore('found.id')}) next
       )
       SELECT * FROM found LIMIT $3`,
      // Every id sorts before `z`.
      [organization.id, after ?? 'z', limit + 1],
    );
    const data = rows.slice(0, limit).map(({ actor }) => actor);
    return { data, nextCursor: rows.length > limit ? rows[limit - 1]!.id : null };
  }
}
