import { Injectable } from '@nestjs/common';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import { Config } from '../config/config.js';
import { DatabaseHealth } from '../database/database-health.js';
import { Unavailable } from '../errors/errors.js';
import { Deadline } from '../lifecycle/deadline.js';
import { Redis } from '../redis/redis.js';
import { Log } from './log.js';

export type { Counter, Histogram };

/** Well inside Prometheus's default timeout of 10 seconds. */
const READ_WITHIN_MS = 3000;
/** Gauges that are named like counters, which promtool refuses. Their labelled twins stay. */
const MISNAMED = ['handles', 'requests', 'resources'].map((what) => `nodejs_active_${what}_total`);

export const SHORT_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 60];
export const LONG_SECONDS = [0.025, 0.1, 0.5, 1, 5, 25, 60, 300, 1800, 7200, 86_400];

/** A metric as it stands at a scrape. A name that ends in `_total` is a counter's. */
export interface Reading {
  name: string;
  help: string;
  samples: [labels: Record<string, string>, value: number | boolean][];
}

interface Source {
  read: () => Promise<Reading[]>;
  /** Scrapes share a read that is under way, so they cannot pile up on a slow Postgres. */
  open?: Promise<Reading[] | undefined>;
}

/**
 * One role's metrics, in a registry of its own, since `dev` runs both roles in one process.
 * A label's values must be few, and never a tenant's to choose.
 */
@Injectable()
export class Metrics {
  private readonly registry = new Registry();
  private readonly sources: Source[] = [];

  constructor(
    private readonly database: DatabaseHealth,
    private readonly redis: Redis,
    private readonly log: Log,
    config: Config,
  ) {
    if (config.metricsToken) collectDefaultMetrics({ register: this.registry });
    for (const name of MISNAMED) this.registry.removeSingleMetric(name);
  }

  counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  histogram<Label extends string>(
    name: string,
    help: string,
    labelNames: Label[],
    buckets: number[],
  ): Histogram<Label> {
    return new Histogram({ name, help, labelNames, buckets, registers: [this.registry] });
  }

  /** For what Postgres knows. If it cannot be read, it is left out: never stale, nor a false zero. */
  readOnScrape(read: Source['read']): void {
    this.sources.push({ read });
  }

  async scrape(): Promise<string> {
    const read = await Promise.all(this.sources.map((source) => this.read(source)));
    const now = new Registry();
    for (const reading of [...read.flatMap((each) => each ?? []), ...this.health(read)]) {
      register(reading, now);
    }
    return Registry.merge([now, this.registry]).metrics();
  }

  private async read(source: Source): Promise<Reading[] | undefined> {
    if (!this.database.isUp) return undefined;
    source.open ??= source
      .read()
      .catch((err: unknown) => {
        this.log[err instanceof Unavailable ? 'debug' : 'error']({ err }, 'metrics not read');
        return undefined;
      })
      .finally(() => (source.open = undefined));
    return Deadline.in(READ_WITHIN_MS).race(source.open, () => undefined);
  }

  private health(read: unknown[]): Reading[] {
    return [
      {
        name: 'quillgate_dependency_up',
        help: 'Whether this process reaches Postgres, and Redis.',
        samples: [
          [{ dependency: 'postgres' }, this.database.isUp],
          [{ dependency: 'redis' }, this.redis.isUp],
        ],
      },
      {
        name: 'quillgate_scrape_complete',
        help: 'Whether this scrape has every metric that is read from Postgres.',
        samples: [[{}, read.every(Boolean)]],
      },
    ];
  }
}

function register({ name, help, samples }: Reading, registry: Registry): void {
  const options = {
    name,
    help,
    labelNames: Object.keys(samples[0]?.[0] ?? {}),
    registers: [registry],
  };
  const metric = name.endsWith('_total') ? new Counter(options) : new Gauge(options);
  for (const [labels, value] of samples) metric.inc(labels, Number(value));
}
