import type { Rig } from './rig.js';
import type { Subject } from './subject.js';

export interface Case {
  /** What `--case` matches. */
  name: string;
  /** From small to large. Default: one run, of no stated size. */
  sizes?: number[];
  /** What the sizes count. Default: bytes. */
  unit?: string;
  prepare(rig: Rig, size: number): Subject | Promise<Subject>;
}
