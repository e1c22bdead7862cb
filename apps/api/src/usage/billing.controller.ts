import { Controller, Get, Query, Req, Res } from '@nestjs/common';
import { ApiResponse, ApiTags } from '@nestjs/swagger';
import { stringify } from 'csv-stringify/sync';
import type { FastifyReply, FastifyRequest } from 'fastify';
import Negotiator from 'negotiator';
import { z } from 'zod';
import { Tier } from '#database';
import { Endpoint } from '../http/endpoint.js';
import { component, referenceTo } from '../openapi/answers.js';
import { PeriodQuery } from './period.query.js';
import { type BillingUsage, UsageReport } from './usage-report.js';
import { COUNTS } from './usage.controller.js';

const CSV = 'text/csv; charset=utf-8';

const row = {
  organizationId: z.string(),
  name: z.string(),
  tier: z.enum(Tier),
  ...COUNTS,
  storageBytes: z.int().describe('What is stored now, whatever the period.'),
};

const BillingSchema = component<BillingUsage>(
  'BillingUsage',
  z.object({ from: z.string(), to: z.string(), data: z.array(z.object(row)) }),
);

@ApiTags('Operator')
@Controller('admin/v1/usage')
export class BillingController {
  constructor(private readonly report: UsageReport) {}

  @Get()
  @ApiResponse({
    status: 200,
    description: 'OK.',
    content: {
      'application/json': { schema: referenceTo(BillingSchema) },
      'text/csv': { schema: { type: 'string' } },
    },
  })
  @Endpoint("Every organization's usage, for billing", {
    description: 'CSV with `Accept: text/csv`. A deleted organization is listed if it has usage.',
    access: 'operator',
    answers: { 200: BillingSchema },
  })
  async get(
    @Query() period: PeriodQuery,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<BillingUsage | string> {
    const usage = await this.report.ofAll(period);
    reply.header('Vary', 'Accept');
    if (new Negotiator(request).mediaType(['application/json', CSV]) !== CSV) return usage;
    reply.type(CSV);
    return stringify(usage.data, {
      header: true,
      columns: Object.keys(row),
      // Tenants choose their names, and a spreadsheet would run one that starts with "=".
      escape_formulas: true,
    });
  }
}
