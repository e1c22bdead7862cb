import { availableParallelism } from 'node:os';
import type { OnApplicationShutdown } from '@nestjs/common';
import { Piscina } from 'piscina';
import { DocumentRejected } from '#errors';
import { asBuffers } from './as-buffers.js';
import { type FetchParts, type LoadParts, servePartLine, transferable } from './part-line.js';
import type { ThreadAnswer, ThreadOrder } from './thread-entry.js';
import { ThreadTurns, type Turn, type TurnOptions } from './thread-turns.js';
import { WorkClock } from './work-clock.js';

interface Limits {
  threads: number;
  deadlineMs: number;
  heapMib: number;
  /** A thread ends after this long without a task. Only then is all of its memory given back. */
  idleMs?: number;
}

const DEFAULT_LIMITS: Limits = {
  /** The spare, and at least two more, so that one organization's long task holds up no other's. */
  threads: 1 + Math.min(8, Math.max(2, availableParallelism() - 1)),
  deadlineMs: 20_000,
  heapMib: 512,
};
const IDLE_MS = 60_000;
const NS_PER_MS = 1e6;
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
  private readonly turns: ThreadTurns;
  private pool: Piscina<ThreadOrder, ThreadAnswer> | undefined;

  constructor(
    private readonly limits = DEFAULT_LIMITS,
    private readonly entry = new URL('./thread-entry.js', import.meta.url),
  ) {
    this.turns = new ThreadTurns(limits.threads, Math.max(1, availableParallelism() - 1));
  }

  /**
   * Runs `work` in the organization's turn: see `ThreadTurns`. Unless it `isLong`, it may be
   * stopped and called a second time. Load the file inside it, also so that waiting tasks hold no
   * memory.
   */
  inTurn<Result>(
    organizationId: string,
    work: (run: RunInThread) => Promise<Result>,
    options?: TurnOptions,
  ): Promise<Result> {
    return this.turns.run(
      organizationId,
      (turn) => work((task, file, input) => this.run(task, file, input, turn)),
      options,
    );
  }

  async onApplicationShutdown(): Promise<void> {
    await this.pool?.destroy();
  }

  private async run<Input, Output, File extends Buffer | LoadParts>(
    { module, run }: Task<Input, Output, File>,
    source: File,
    input: Input,
    turn: Turn,
  ): Promise<Output> {
    turn.stopped.throwIfAborted();
    const { deadlineMs, heapMib } = this.limits;
    const clock = new WorkClock(deadlineMs);
    const end = new AbortController();
    for (const cause of [clock.signal, turn.stopped])
      cause.addEventListener('abort', () => end.abort());
    const sentAt = process.hrtime.bigint();
    const startedAt = new BigInt64Array(new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT));
    turn.clock.excuse(
      () => Number((Atomics.load(startedAt, 0) || process.hrtime.bigint()) - sentAt) / NS_PER_MS,
    );
    let loading: Promise<Buffer[]> | undefined;
    const file = Buffer.isBuffer(source)
      ? source
      : servePartLine((numbers) => (loading = clock.pauseFor(() => source(numbers))));
    const transferList = Buffer.isBuffer(file) ? transferable(file) : [file.port];
    const answer = await (this.pool ??= this.createPool())
      .run({ module, name: run.name, file, input, startedAt }, { signal: end.signal, transferList })
      .catch((error: NodeJS.ErrnoException) => {
        if (clock.signal.aborted) throw tooComplex(`${deadlineMs / 1000} seconds`);
        if (error.code === 'ERR_WORKER_OUT_OF_MEMORY') throw tooComplex(`${heapMib} MiB of memory`);
        throw error;
      })
      .finally(() => {
        clock.stop();
        // A task that failed before its start waits no longer.
        Atomics.compareExchange(startedAt, 0, 0n, process.hrtime.bigint());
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
      idleTimeout: this.limits.idleMs ?? IDLE_MS,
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
