import { Controller, Get, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import {
  AuditChain,
  type AuditEvent,
  type AuditFilter,
  type AuditHead,
  AuditHeads,
  type AuditKey,
  AuditSearch,
  type Caller,
  type RecordedActor,
} from '#accounts';
import type { Page } from '#database';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { asDownload, type FileBody } from '../http/send-file.js';
import { Text, Time } from '../input/fields.js';
import { PageQuery } from '../input/page.query.js';
import { pageOf } from '../openapi/answers.js';
import {
  AuditActorSchema,
  AuditEventSchema,
  AuditHeadSchema,
  AuditKeySchema,
} from './audit-event.schemas.js';

const optional = true;
const forAdmins = { access: 'admin', class: 'read' } as const;

class AuditQuery extends PageQuery implements AuditFilter {
  @Text({ optional, description: 'Such as `api_key.created`.' })
  action?: string;

  @Text({ optional })
  targetId?: string;

  @Text({ optional })
  workspaceId?: string;

  @Text({ optional, description: 'Who did it: the id of a member or an API key, or `operator`.' })
  actorId?: string;

  @Time({ optional })
  createdAfter?: Date;

  @Time({ optional })
  createdBefore?: Date;
}

@Controller('v1/audit-events')
export class AuditEventsController {
  constructor(
    private readonly search: AuditSearch,
    private readonly chain: AuditChain,
    private readonly heads: AuditHeads,
  ) {}

  @Get()
  @Endpoint('List who changed what in the organization', {
    ...forAdmins,
    answers: { 200: pageOf(AuditEventSchema) },
  })
  list(@TheCaller() caller: Caller, @Query() filter: AuditQuery): Promise<Page<AuditEvent>> {
    return this.search.list(caller, filter);
  }

  @Get('actors')
  @Endpoint('List the people and keys in the audit log', {
    ...forAdmins,
    description: 'Also those that were removed. Each has the name of its latest event.',
    answers: { 200: pageOf(AuditActorSchema) },
  })
  actors(@TheCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<RecordedActor>> {
    return this.search.actors(caller, page);
  }

  @Get('export')
  @Endpoint('Export the audit log as a chain of hashes', {
    ...forAdmins,
    description:
      "JSON Lines, oldest first. Each line is `{event, hash}`: `event` is JSON text, and `hash` is the hex SHA-256 of the previous line's hash (empty for the first) followed by that text.",
    answers: { 200: 'file' },
  })
  async export(
    @TheCaller() { organization: { id } }: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<FileBody> {
    const { count, hash } = await this.chain.catchUp(id);
    return asDownload(reply, {
      name: `audit-${id}.jsonl`,
      contentType: 'application/x-ndjson',
      // The last hash covers the whole file.
      sha256: hash,
      content: this.chain.export(id, count),
    });
  }

  @Get('head')
  @Endpoint("Get the audit log's newest hash, signed by the installation", {
    ...forAdmins,
    description:
      'It covers every change that was made before the call, and checks any later export.',
    answers: { 200: AuditHeadSchema },
  })
  head(@TheCaller() caller: Caller): Promise<AuditHead> {
    return this.heads.of(caller.organization.id);
  }

  @Get('key')
  @Endpoint("Get the public key that checks the audit log's heads", {
    ...forAdmins,
    description: 'It is the same for the whole installation, and never changes.',
    answers: { 200: AuditKeySchema },
  })
  key(): Promise<AuditKey> {
    return this.heads.key();
  }
}
