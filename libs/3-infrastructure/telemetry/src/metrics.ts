import { Injectable, type OnModuleInit } from '@nestjs/common';
import {
  AggregatorRegistry,
  collectDefaultMetrics,
  Counter,
  Gauge,
  Histogram,
  Registry,
} from 'prom-client';
import { Config } from '#config';
import { DatabaseHealth } from '#database';
import { Unavailable } from '#errors';
import { Deadline, WRITE_FAULT_CAUSES, WriteFaults } from '#lifecycle';
import { Log } from '#log';
import { Redis } from '#redis';
import { gatherReports, joinExchange } from './metrics-exchange.js';

export { hostExchange } from './metrics-exchange.js';
export type { Counter, Histogram };

/** Well inside Prometheus's default timeout of 10 seconds. */
const READ_WITHIN_MS = 3000;
/**
 * Gauges that are named like counters, which promtool refuses. Their labelled equivalents are kept.
 */
const MISNAMED = ['handles', 'requests', 'resources'].map((what) => `nodejs_active_${what}_total`);

export const SHORT_SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 60];
export const LONG_SECONDS = [0.025, 0.1, 0.5, 1, 5, 25, 60, 300, 1800, 7200, 86_400];

/** A metric's value at the time of a scrape. A name that ends in `_total` is a counter. */
export interface Reading {
  name: string;
  help: string;
  samples: [labels: Record<string, string>, value: number | boolean][];
}

interface Source {
  read: () => Promise<Reading[]>;
  /** Concurrent scrapes share one read, so they cannot pile up on a slow Postgres. */
  open?: Promise<Reading[] | undefined>;
}

/**
 * One role's metrics. Each role has its own registry, since `dev` runs both in one process. A label
 * must have few values, and tenants must not be able to choose them.
 */
@Injectable()
export class Metrics implements OnModuleInit {
  private readonly registry = new Registry();
  private readonly sources: Source[] = [];

  constructor(
    private readonly database: DatabaseHealth,
    redis: Redis,
    writeFaults: WriteFaults,
    private readonly log: Log,
    private readonly config: Config,
  ) {
    if (config.metricsToken) {
      collectDefaultMetrics({ register: this.registry });
      // By default, the metrics of several processes would leave it out.
      const startTime = this.registry.getSingleMetric('process_start_time_seconds');
      Object.assign(startTime!, { aggregator: 'min' });
    }
    for (const name of MISNAMED) this.registry.removeSingleMetric(name);
    new Gauge({
      name: 'quillgate_dependency_up',
      help: 'Whether this process reaches Postgres, and Redis.',
      labelNames: ['dependency'],
      aggregator: 'min',
      registers: [this.registry],
      collect() {
        this.set({ dependency: 'postgres' }, Number(database.isUp));
        this.set({ dependency: 'redis' }, Number(redis.isReachable));
      },
    });
    new Gauge({
      name: 'quillgate_write_fault',
      help: 'Whether Postgres, Redis or the content store refuses writes, by cause.',
      labelNames: ['dependency', 'cause'],
      aggregator: 'max',
      registers: [this.registry],
      collect() {
        for (const fault of writeFaults) {
          for (const cause of WRITE_FAULT_CAUSES) {
            this.set({ dependency: fault.dependency.label, cause }, Number(fault.cause === cause));
          }
        }
      },
    });
  }

  /**
   * A role's processes take no work, and answer no probes, until all of them have reached this
   * point.
   */
  async onModuleInit(): Promise<void> {
    if (this.config.processes > 1) await joinExchange(this.registry);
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

  /**
   * For metrics that are read from Postgres. If the read fails, they are left out rather than
   * reported as stale or zero.
   */
  readOnScrape(read: Source['read']): void {
    this.sources.push({ read });
  }

  async scrape(): Promise<string> {
    const [read, counted] = await Promise.all([
      Promise.all(this.sources.map((source) => this.read(source))),
      this.ofEveryProcess(),
    ]);
    const complete: Reading = {
      name: 'quillgate_scrape_complete',
      help: 'Whether this scrape has every metric that is read from Postgres or another process.',
      samples: [[{}, read.every(Boolean) && counted.isComplete]],
    };
    const now = new Registry();
    for (const reading of [...read.flatMap((each) => each ?? []), complete]) register(reading, now);
    return Registry.merge([now, counted.registry]).metrics();
  }

  private async ofEveryProcess(): Promise<{ registry: Registry; isComplete: boolean }> {
    if (this.config.processes === 1) return { registry: this.registry, isComplete: true };
    const { reports, isComplete } = await gatherReports();
    return { registry: AggregatorRegistry.aggregate(reports), isComplete };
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
