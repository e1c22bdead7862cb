import { AsyncLocalStorage } from 'node:async_hooks';
import type { OnApplicationShutdown } from '@nestjs/common';
import type { Config } from '#config';
import { QuillgateError } from '#errors';
import type { Log } from '#log';
import type { Span, SpanExport, SpanOptions } from './span-export.js';

/**
 * Manual tracing. A trace passes between processes as a `traceparent` in Postgres, so it survives
 * the loss of Redis. Without an endpoint, no OpenTelemetry code is loaded and the work runs
 * untraced.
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

  /** The `traceparent` of the current span, if that span is sampled. */
  get traceparent(): string | undefined {
    return this.active.getStore()?.traceparent;
  }

  /** Continues a caller's trace, or begins a new one. */
  begin(name: string, parent: string | undefined, options: SpanOptions): Span | undefined {
    return this.spans?.start(name, parent, options);
  }

  /** Starts a span only if there is a trace to continue. */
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
      // Record only the error's name, since its message may quote a caller's text.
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
