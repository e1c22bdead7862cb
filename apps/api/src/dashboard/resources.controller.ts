import { Controller, Get, Param } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { MemberCaller } from '#accounts';
import { Database } from '#database';
import { NotFound } from '#errors';
import { DashboardEndpoint, TheCaller } from '../http/endpoint.js';
import type { Deed, Session } from './dashboard-routes.js';

const LOOK = { access: 'member', class: 'read' } as const;

/** The tables of everything that has a page of its own, by the prefix of its ids. */
const TABLES = new Map([
  ['sig', 'signatures'],
  ['batch', 'batches'],
  ['sr', 'signing_requests'],
  ['wh', 'webhooks'],
]);

/** The only part of the audit log that every member may read. */
const DEEDS: Deed['action'][] = [
  'signature.cancelled',
  'signature.erased',
  'signature.reference_released',
  'signature_batch.cancelled',
];
const MAX_DEEDS = 20;

/** What a resource's page needs, and `/v1` does not tell. Both look in the whole organization. */
@ApiExcludeController()
@Controller('dashboard/api/resources/:id')
export class ResourcesController {
  constructor(private readonly database: Database) {}

  @Get('workspace')
  @DashboardEndpoint(200, LOOK)
  async workspace(
    @TheCaller() { organization }: MemberCaller,
    @Param('id') id: string,
  ): Promise<Session['workspaces'][number]> {
    const table = TABLES.get(id.split('_')[0]!);
    if (!table) throw new NotFound('resource');
    const [workspace] = await this.database.query<{ id: string; name: string }>(
      `SELECT id, name FROM workspaces
       WHERE id = (SELECT workspace_id FROM ${table} WHERE id = $1)
         AND organization_id = $2 AND deleted_at IS NULL`,
      [id, organization.id],
    );
    if (!workspace) throw new NotFound('resource');
    return workspace;
  }

  @Get('deeds')
  @DashboardEndpoint(200, LOOK)
  async deeds(
    @TheCaller() { organization }: MemberCaller,
    @Param('id') id: string,
  ): Promise<{ data: Deed<Date>[] }> {
    // IS TRUE keeps the planner on the target's index.
    const data = await this.database.query<Deed<Date>>(
      `SELECT action, actor - 'id' AS actor, created_at AS "createdAt" FROM audit_events
       WHERE target_id = $1 AND (organization_id = $2 AND action = ANY ($3)) IS TRUE
       ORDER BY created_at LIMIT $4`,
      [id, organization.id, DEEDS, MAX_DEEDS],
    );
    return { data };
  }
}
