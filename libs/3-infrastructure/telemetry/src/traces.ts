import { AsyncLocalStorage } from 'node:async_hooks';
import type { OnApplicationShutdown } from '@nestjs/common';
import type { Config } from '#config';
import { QuillgateError } from '#errors';
import type { Log } from '#log';
import type { Span, SpanExport, SpanOptions } from './span-export.js';

/**
 * Spans, made by hand. Between processes a trace travels as a `traceparent` in Postgres, so it
 * outlives Redis. Without an endpoint no OpenTelemetry code is loaded, and work just runs.
 */
export class Traces implements OnApplicationShutdown {
  private readonly active = new AsyncLocalStorage<Span>();

  private constructor(private readonly spans?: SpanExport) {}

  static async open(config: Config, log: Log): Promise<Traces> {
    if (!config.exportsTraces) return new Traces();
    const { SpanExport } = await import('./span-export.js');
    return new Traces(new SpanExport(config.role, log));
  }

  get isOn(): boolean {
    return this.spans !== undefined;
  }

  /** Of the span that the caller runs in, if that is sampled. */
  get traceparent(): string | undefined {
    return this.active.getStore()?.traceparent;
  }

  /** Goes on with a caller's trace, or else begins one. */
  begin(name: string, parent: string | undefined, options: SpanOptions): Span | undefined {
    return this.spans?.start(name, parent, options);
  }

  /** A span only if there is a trace to go on with. */
  resume(name: string, parent: string | null | undefined, options: SpanOptions): Span | undefined {
    return parent ? this.begin(name, parent, options) : undefined;
  }

  /** Makes the span the parent of the steps in the work. */
  within<Result>(span: Span | undefined, work: () => Result): Result {
    return span ? this.active.run(span, work) : work();
  }

  /** Runs the work in a span, by default a child of the one that the caller runs in. */
  async step<Result>(
    name: string,
    options: SpanOptions & { parent?: string | null },
    work: (span?: Span) => Promise<Result>,
  ): Promise<Result> {
    const span = this.resume(
      name,
      'parent' in options ? options.parent : this.traceparent,
      options,
    );
    try {
      return await this.within(span, () => work(span));
    } catch (error) {
      // Its name alone: a message may quote a caller's text.
      span?.fail(error instanceof QuillgateError ? error.name : 'INTERNAL');
      throw error;
    } finally {
      span?.end();
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await this.spans?.flushAndClose();
  }
}
