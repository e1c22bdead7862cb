import type { Quillgate } from '#client';
import type { Job } from './name-outputs.js';
import type { OutputFolder } from './output-folder.js';
import type { Report } from './report.js';
import type { Queueing, Terms } from './terms.js';

export interface RunContext {
  client: Quillgate;
  terms: Terms;
  queueing: Queueing;
  folder: OutputFolder;
  report: Report;
  signal: AbortSignal;
}

/** A job that has been read, and is still to be signed. */
export interface Pending extends Job {
  reference: string;
  /** Of the input, when its reference was computed. */
  sha256: string;
  /** The reference to send instead, if the original one turns out to be used up. */
  successor?: string;
}
