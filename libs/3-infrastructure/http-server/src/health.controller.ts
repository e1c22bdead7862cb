import { Controller, Get } from '@nestjs/common';
import { DatabaseHealth, DatabaseUnavailable } from '#database';
import { Redis, RedisUnavailable } from '#redis';

@Controller()
export class HealthController {
  constructor(
    private readonly database: DatabaseHealth,
    private readonly redis: Redis,
  ) {}

  /**
   * Reports only that the process runs. It recovers from outages by itself, so they are no reason
   * to restart it.
   */
  @Get('healthz')
  live(): { status: string } {
    return { status: 'ok' };
  }

  @Get('readyz')
  ready(): { status: string } {
    if (!this.database.isUp) throw new DatabaseUnavailable(false);
    if (!this.redis.isUp) throw new RedisUnavailable();
    return { status: 'ok' };
  }
}
