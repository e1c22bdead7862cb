import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Caller } from '#accounts';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { component } from '../openapi/answers.js';
import { PeriodQuery } from './period.query.js';
import { type Usage, UsageReport } from './usage-report.js';

export const COUNTS = { signatures: z.int(), verifications: z.int(), signingRequests: z.int() };

const UsageSchema = component<Usage>(
  'Usage',
  z.object({
    from: z.string(),
    to: z.string(),
    ...COUNTS,
    days: z.array(z.object({ date: z.string(), ...COUNTS })),
  }),
);

@Controller('v1/usage')
export class UsageController {
  constructor(private readonly report: UsageReport) {}

  @Get()
  @Endpoint("The organization's usage, by day", {
    access: 'key',
    class: 'read',
    answers: { 200: UsageSchema },
  })
  get(@TheCaller() caller: Caller, @Query() period: PeriodQuery): Promise<Usage> {
    return this.report.of(caller.organization.id, period);
  }
}
