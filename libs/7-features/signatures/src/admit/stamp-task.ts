import { readPackageFile } from '#data';
import { type Stamp, type StampFault, stampFault } from '#formats';

/** Threads load this file, so it imports nothing of the service. */
export const STAMP_TASK = new URL('./stamp-task.js', import.meta.url).href;

export function findStampFault(
  _file: Buffer,
  { stamp, mustFit }: { stamp: Stamp; mustFit: boolean },
): StampFault | undefined {
  return stampFault(stamp, readPackageFile, mustFit);
}
