import { Controller, Get, Query } from '@nestjs/common';
import { z } from 'zod';
import type { Caller } from '#accounts';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { Time } from '../input/fields.js';
import { component } from '../openapi/answers.js';
import { type Usage, UsageReport } from './usage-report.js';

const counts = { signatures: z.int(), verifications: z.int() };

const UsageSchema = component<Usage>(
  'Usage',
  z.object({
    from: z.string(),
    to: z.string(),
    ...counts,
    days: z.array(z.object({ date: z.string(), ...counts })),
  }),
);

class UsageQuery {
  @Time({ optional: true, description: 'The first UTC day. Default: the first of the month.' })
  from?: Date;

  @Time({ optional: true, description: 'The last UTC day. Default: today.' })
  to?: Date;
}

@Controller('v1/usage')
export class UsageController {
  constructor(private readonly report: UsageReport) {}

  @Get()
  @Endpoint("The organization's usage, by day", {
    access: 'key',
    class: 'read',
    answers: { 200: UsageSchema },
  })
  get(@TheCaller() caller: Caller, @Query() period: UsageQuery): Promise<Usage> {
    return this.report.of(caller.organization.id, period);
  }
}
