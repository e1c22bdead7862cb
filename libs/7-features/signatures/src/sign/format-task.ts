import { readPackageFile } from '#data';
import { examineSigned, type FormatName, formatNamed } from '#formats';
import type { Renderer } from '#pdf';
import { loadPdfium } from '#pdfium';
import type { Content } from '#pki';
import type { FetchParts } from '#threads';
import { ChunkCache, type ChunkLayout, NeedsWholeDocument } from './chunk-cache.js';

/** Threads load this file, so it imports nothing of the service. */
export const FORMAT_TASK = new URL('./format-task.js', import.meta.url).href;

/** Within the thread's 10 seconds, so that the refusal can say what took too long. */
const SEARCH_MS = 8000;
const loadRenderer = (): Promise<Renderer> => loadPdfium({ timeLimitMs: SEARCH_MS });

export interface TaskOrder {
  format: FormatName;
  /** Its name among the format's `tasks`, or `examineSigned`. */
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
  const run = task === examineSigned.name ? examineSigned : formatNamed(format).tasks![task]!;
  const context = { quick, font: readPackageFile, loadRenderer };
  return run(content, input as never, context);
}
