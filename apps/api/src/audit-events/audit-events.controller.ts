import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import { ACTOR_TYPES, type AuditEvent, type AuditFilter, AuditLog, type Caller } from '#accounts';
import type { Page } from '#database';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { Text } from '../input/fields.js';
import { PageQuery } from '../input/page.query.js';
import { component, pageOf } from '../openapi/answers.js';

const AuditEventSchema = component<AuditEvent>(
  'AuditEvent',
  z.object({
    id: z.string(),
    workspaceId: z.string().nullable().describe('`null` for the organization as a whole.'),
    actor: z.object({ type: z.enum(ACTOR_TYPES), id: z.string().nullable(), name: z.string() }),
    action: z.string(),
    targetId: z.string(),
    changes: z.record(z.string(), z.unknown()).describe('The new values, without secrets.'),
    createdAt: z.date(),
  }),
);

class AuditQuery extends PageQuery implements AuditFilter {
  @Text({ optional: true, description: 'Such as `api_key.created`.' })
  action?: string;

  @Text({ optional: true })
  targetId?: string;

  @Text({ optional: true })
  workspaceId?: string;
}

@Controller('v1/audit-events')
export class AuditEventsController {
  constructor(private readonly audit: AuditLog) {}

  @Get()
  @Endpoint('List who changed what in the organization', {
    access: 'admin',
    class: 'read',
    answers: { 200: pageOf(AuditEventSchema) },
  })
  list(@TheCaller() caller: Caller, @Query() filter: AuditQuery): Promise<Page<AuditEvent>> {
    return this.audit.list(caller, filter);
  }
}
