import { readPackageFile } from '#data';
import type { Explainable } from '../wording/index.js';
import { drawReport } from './draw-report.js';

/** Threads load this file, so it imports nothing of the service. */
export const REPORT_TASK = new URL('./report-task.js', import.meta.url).href;

export function reportPdf(_file: Buffer, verification: Explainable): Buffer {
  return drawReport(verification, readPackageFile);
}
