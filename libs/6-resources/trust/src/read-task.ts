import { readTrustedList, type TrustedList } from '#trusted-lists';

/** Threads load this file, so it imports nothing of the service. */
export const READ_TASK = new URL('./read-task.js', import.meta.url).href;

export function readList(file: Buffer): Promise<TrustedList> {
  return readTrustedList(file);
}
