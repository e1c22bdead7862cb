import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import type { Page } from '#database';
import { type ListStatus, MAX_LIST_BYTES, TrustedLists } from '#trust';
import { Endpoint } from '../http/endpoint.js';
import { Bytes } from '../input/fields.js';
import { component, ErrorSchema, pageOf } from '../openapi/answers.js';

const HeldListSchema = component<ListStatus>(
  'HeldList',
  z.object({
    name: z.string().describe('The configured name, also for its national lists.'),
    territory: z.string().nullable().describe('`null` until the configured URL has given a list.'),
    sequence: z.int().nullable().describe('`null` while no good list is held.'),
    nextUpdate: z.date().nullable(),
    services: z.int().describe('Of every type and status.'),
    error: z.string().nullable().describe('Why the last fetch failed, or its list was refused.'),
  }),
);
const HeldListPageSchema = pageOf(HeldListSchema);

export class ListImportInput {
  @Bytes({ of: 'a trusted list', bytes: MAX_LIST_BYTES }, { description: 'One list, as XML.' })
  content!: Buffer;
}

@ApiTags('Operator')
@Controller('admin/v1/trusted-lists')
export class HeldListsController {
  constructor(private readonly lists: TrustedLists) {}

  @Get()
  @Endpoint('List the trusted lists that are held', {
    access: 'operator',
    answers: { 200: HeldListPageSchema },
  })
  async list(): Promise<Page<ListStatus>> {
    return { data: await this.lists.statuses(), nextCursor: null };
  }

  @Post(':name/refresh')
  @Endpoint('Fetch a trusted list and its national lists now', {
    description: 'A list that fails has an `error` in its row. Without `url`, nothing is fetched.',
    access: 'operator',
    answers: { 200: HeldListPageSchema },
  })
  async refresh(@Param('name') name: string): Promise<Page<ListStatus>> {
    return { data: await this.lists.refresh(name), nextCursor: null };
  }

  @Post(':name/import')
  @Endpoint('Import a trusted list', {
    description: 'It is checked as a fetched one is. A list of lists must precede its own lists.',
    access: 'operator',
    hasList: true,
    answers: { 200: HeldListSchema, 422: ErrorSchema },
  })
  import(@Param('name') name: string, @Body() { content }: ListImportInput): Promise<ListStatus> {
    return this.lists.import(name, content);
  }
}
