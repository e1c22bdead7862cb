import { Controller, Get, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { DatabaseHealth, DatabaseUnavailable } from '#database';
import { InvalidField } from '#errors';
import { WriteFaults } from '#lifecycle';
import { Redis, RedisUnavailable } from '#redis';

@Controller()
export class HealthController {
  constructor(
    private readonly database: DatabaseHealth,
    private readonly redis: Redis,
    private readonly writeFaults: WriteFaults,
  ) {}

  /**
   * Reports only that the process runs. It recovers from outages by itself, so they are no reason
   * to restart it.
   */
  @Get('healthz')
  live(): { status: string } {
    return { status: 'ok' };
  }

  /** Load balancers ask `for=reads`: a fault that all processes share must not take reads away. */
  @Get('readyz')
  ready(@Req() { query }: FastifyRequest<{ Querystring: { for?: unknown } }>): { status: string } {
    if (query.for !== undefined && query.for !== 'reads')
      throw new InvalidField('for', 'must be reads');
    if (!this.database.isUp) throw new DatabaseUnavailable(false);
    if (query.for === 'reads') return { status: 'ok' };
    if (!this.redis.isReachable) throw new RedisUnavailable();
    for (const { refusal } of this.writeFaults) if (refusal) throw refusal;
    return { status: 'ok' };
  }
}
