import { availableParallelism } from 'node:os';
import type { OnApplicationShutdown } from '@nestjs/common';
import pLimit, { type LimitFunction } from 'p-limit';
import { Piscina } from 'piscina';
import { DocumentRejected } from '#errors';
import { KeyedLimit } from '#lifecycle';
import { asBuffers } from './as-buffers.js';
import { type FetchParts, type LoadParts, servePartLine, transferable } from './part-line.js';
import { SlowTasks } from './slow-tasks.js';
import type { ThreadAnswer, ThreadOrder } from './thread-entry.js';
import { WorkClock } from './work-clock.js';

const DEFAULT_LIMITS = {
  /** At least two, or one organization would have to wait for the whole of another's task. */
  threads: Math.min(8, Math.max(2, availableParallelism() - 1)),
  deadlineMs: 20_000,
  heapMib: 512,
};
const IDLE_MS = 60_000;
/**
 * Threads yield the processor to the event loop. At this niceness they still get a third of an
 * ordinary thread's time, so that a busy machine does not push their tasks past the deadline.
 */
const NICENESS = 5;

/**
 * `module` exports `run` under the function's own name. Each thread loads that module, so it should
 * not import Nest. Input and output are plain data, and the output must not be a view of the file's
 * buffer.
 */
export interface Task<Input, Output, File = Buffer> {
  module: string;
  run: (file: File extends Buffer ? Buffer : FetchParts, input: Input) => Output | Promise<Output>;
}

/**
 * A file that does not share its `ArrayBuffer` is transferred to the thread, and is empty
 * afterwards. An error comes back with its name and fields, but not its class.
 *
 * In place of a file, a task can be given a way to load its parts. Waiting for them does not count
 * towards the deadline, and if loading fails, the task fails with that very error.
 */
export type RunInThread = <Input, Output, File extends Buffer | LoadParts>(
  task: Task<Input, Output, NoInfer<File>>,
  file: File,
  input: Input,
) => Promise<Output>;

/** Work on documents that would stall the event loop. Threads start when they are first needed. */
export class Threads implements OnApplicationShutdown {
  // Each organization has at most one task queued for a thread, so organizations take turns.
  private readonly turns = new KeyedLimit(1);
  private readonly freeThread: LimitFunction;
  private readonly slowTasks = new SlowTasks(Math.max(1, availableParallelism() - 1));
  private pool: Piscina<ThreadOrder, ThreadAnswer> | undefined;

  constructor(
    private readonly limits = DEFAULT_LIMITS,
    private readonly entry = new URL('./thread-entry.js', import.meta.url),
  ) {
    this.freeThread = pLimit(limits.threads);
  }

  /**
   * Runs one task at a time for each organization. Load the file inside `work`, so that waiting
   * tasks hold no memory.
   */
  inTurn<Result>(
    organizationId: string,
    work: (run: RunInThread) => Promise<Result>,
  ): Promise<Result> {
    const timed = async (): Promise<Result> => {
      const start = performance.now();
      try {
        return await work((task, file, input) => this.run(task, file, input));
      } finally {
        this.slowTasks.ended(organizationId, performance.now() - start);
      }
    };
    return this.turns.run(organizationId, () =>
      this.slowTasks.inTurn(organizationId, () => this.freeThread(timed)),
    );
  }

  async onApplicationShutdown(): Promise<void> {
    await this.pool?.destroy();
  }

  private async run<Input, Output, File extends Buffer | LoadParts>(
    { module, run }: Task<Input, Output, File>,
    source: File,
    input: Input,
  ): Promise<Output> {
    const { deadlineMs, heapMib } = this.limits;
    const clock = new WorkClock(deadlineMs);
    const { signal } = clock;
    let loading: Promise<Buffer[]> | undefined;
    const file = Buffer.isBuffer(source)
      ? source
      : servePartLine((numbers) => (loading = clock.pauseFor(() => source(numbers))));
    const transferList = Buffer.isBuffer(file) ? transferable(file) : [file.port];
    const answer = await (this.pool ??= this.createPool())
      .run({ module, name: run.name, file, input }, { signal, transferList })
      .catch((error: NodeJS.ErrnoException) => {
        if (signal.aborted) throw tooComplex(`${deadlineMs / 1000} seconds`);
        if (error.code === 'ERR_WORKER_OUT_OF_MEMORY') throw tooComplex(`${heapMib} MiB of memory`);
        throw error;
      })
      .finally(() => {
        clock.stop();
        // In case it never reached a thread.
        if (!Buffer.isBuffer(file)) file.port.close();
      });
    await loading;
    if ('error' in answer) throw Object.assign(new Error(), answer.error);
    return asBuffers(answer.output as Output);
  }

  private createPool(): Piscina<ThreadOrder, ThreadAnswer> {
    return new Piscina({
      filename: this.entry.href,
      minThreads: 0,
      maxThreads: this.limits.threads,
      idleTimeout: IDLE_MS,
      niceIncrement: NICENESS,
      recordTiming: false,
      resourceLimits: { maxOldGenerationSizeMb: this.limits.heapMib },
    });
  }
}

function tooComplex(limit: string): DocumentRejected {
  const message = `The document is too complex: it needs more than ${limit}.`;
  return new DocumentRejected('too-complex', message);
}
