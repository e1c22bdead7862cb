import { Controller, Get } from '@nestjs/common';
import { z } from 'zod';
import type { Page } from '#database';
import { type OfferedList, TrustedLists } from '#trust';
import { Endpoint } from '../http/endpoint.js';
import { component, pageOf } from '../openapi/answers.js';

const TrustedListSchema = component<OfferedList>(
  'TrustedList',
  z.object({
    name: z.string().describe('For the setting `trustedLists`.'),
    lists: z
      .array(
        z.object({
          territory: z.string(),
          sequence: z.int(),
          nextUpdate: z.string().meta({ format: 'date-time' }).nullable(),
        }),
      )
      .describe('The lists that are held under this name.'),
  }),
);

@Controller('v1/trusted-lists')
export class TrustedListsController {
  constructor(private readonly lists: TrustedLists) {}

  @Get()
  @Endpoint('List the trusted lists that a workspace may trust', {
    access: 'key',
    class: 'read',
    answers: { 200: pageOf(TrustedListSchema) },
  })
  list(): Page<OfferedList> {
    return { data: this.lists.offered(), nextCursor: null };
  }
}
