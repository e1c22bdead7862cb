import type { Hash } from 'node:crypto';
import { type FormatName, formatNamed } from '#formats';
import { appearanceFont } from './appearance-font.js';

/** Threads load this file, so it imports nothing of the service. */
export const FORMAT_TASK = new URL('./format-task.js', import.meta.url).href;

export interface TaskOrder {
  format: FormatName;
  /** Its name among the format's `tasks`. */
  task: string;
  input: unknown;
  /** As in `TaskContext`. */
  quick: boolean;
  /** As in `Content`. It cannot be sent to a thread. */
  hash?: Hash;
}

export function runFormatTask(
  file: Buffer,
  { format, task, input, quick, hash }: TaskOrder,
): unknown {
  const read = (start?: number, end?: number): Buffer => file.subarray(start, end);
  const run = formatNamed(format).tasks![task]!;
  return run({ size: file.length, read, hash }, input as never, { quick, font: appearanceFont });
}
