import { type FormatName, formatNamed } from '#formats';
import type { Content } from '#pki';
import type { FetchParts } from '#threads';
import { appearanceFont } from './appearance-font.js';
import { ChunkCache, type ChunkLayout, NeedsWholeDocument } from './chunk-cache.js';

/** Threads load this file, so it imports nothing of the service. */
export const FORMAT_TASK = new URL('./format-task.js', import.meta.url).href;

export interface TaskOrder {
  format: FormatName;
  /** Its name among the format's `tasks`. */
  task: string;
  input: unknown;
  /** As in `TaskContext`. */
  quick: boolean;
}

export function runOnWhole(file: Buffer, order: TaskOrder): unknown {
  return runTask({ whole: () => file }, order);
}

export function runOnChunks(fetch: FetchParts, order: TaskOrder & ChunkLayout): unknown {
  const pieces = new ChunkCache(order, fetch);
  const whole = (): never => {
    throw new NeedsWholeDocument();
  };
  try {
    return runTask({ pieces, whole }, order);
  } finally {
    pieces.free();
  }
}

function runTask(content: Content, { format, task, input, quick }: TaskOrder): unknown {
  const run = formatNamed(format).tasks![task]!;
  return run(content, input as never, { quick, font: appearanceFont });
}
