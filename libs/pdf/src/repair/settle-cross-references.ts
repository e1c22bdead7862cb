import type { Budget } from '../budget.js';
import { damaged, orDamage, PdfRejected } from '../pdf-rejected.js';
import { readXrefChain } from '../xref/read-chain.js';
import type { XrefChain } from '../xref/section.js';
import { endsSoundly, listsSoundly } from './find-faults.js';
import { mayBeSigned } from './may-be-signed.js';
import { rebuildSection, type OpenContainers } from './rebuild-section.js';

/** A file, and the ways to try cross-references on it. */
export interface Trial {
  file: Buffer;
  body: Buffer;
  skew: number;
  budget: Budget;
  /** Whether they lead to the catalog and its page tree. If not, every viewer repairs the file. */
  opens: (chain: XrefChain) => boolean;
  openContainers: OpenContainers;
}

/**
 * The cross-references that a new revision can build on. Viewers repair a PDF only while it looks
 * broken, so a sound revision on top of wrong cross-references can leave its pages blank. Those are
 * rebuilt, and the revision must then list every object.
 */
export function settleCrossReferences(trial: Trial): { chain: XrefChain; isRebuilt: boolean } {
  const { file, body, skew, budget } = trial;
  const read = orDamage(() => readXrefChain(body, skew, budget));
  const listed = read instanceof PdfRejected ? undefined : read;
  const isFound = listed && skew === 0 && endsSoundly(body, listed, budget);
  if (isFound && listsSoundly(body, listed, budget) && trial.opens(listed)) {
    return { chain: listed, isRebuilt: false };
  }

  const isSigned = mayBeSigned(file, budget);
  // A new revision hides none of these faults, so each viewer goes on treating them as it did.
  if (isSigned && isFound && trial.opens(listed)) return { chain: listed, isRebuilt: false };

  const { section, isAsListed } = rebuildSection(body, listed, trial.openContainers, budget);
  if (!isSigned) return { chain: [section], isRebuilt: true };
  if (listed && isAsListed) return { chain: listed, isRebuilt: false };
  throw damaged(
    'its cross-references are wrong, and a repair would change what an earlier signature covers',
  );
}
