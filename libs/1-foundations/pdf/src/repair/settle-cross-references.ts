import type { Budget } from '../budget.js';
import { damaged, orDamage, PdfRejected } from '../pdf-rejected.js';
import type { Bytes } from '../syntax/bytes.js';
import { readXrefChain } from '../xref/read-chain.js';
import type { XrefChain } from '../xref/section.js';
import { endsSoundly, judgeListing } from './find-faults.js';
import { mayBeSigned } from './may-be-signed.js';
import { rebuildSection, type OpenContainers, type Rebuilt } from './rebuild-section.js';

/** A file, with the functions for testing a cross-reference chain against it. */
export interface Trial {
  file: Bytes;
  body: Bytes;
  skew: number;
  budget: Budget;
  /** As in `OpenOptions`. */
  isSigned: boolean;
  /** Whether they lead to the catalog and its page tree. If not, every viewer repairs the file. */
  opens: (chain: XrefChain) => boolean;
  openContainers: OpenContainers;
}

/**
 * Unless the repair is `none`, the chain's first section exists only in memory, and a new revision
 * must write its entries. A `rebuilt` section replaces the file's own, and a `corrected` one
 * overrides some of their entries.
 */
export type Repair = 'none' | 'corrected' | 'rebuilt';

/**
 * Chooses the cross-references for a new revision to build on. Viewers repair a PDF only while it
 * looks broken, so a well-formed revision on top of wrong cross-references can leave its pages
 * blank. Wrong ones are therefore rebuilt, and the new revision must list every object.
 */
export function settleCrossReferences(trial: Trial): { chain: XrefChain; repair: Repair } {
  const { file, body, skew, budget } = trial;
  const read = orDamage(() => readXrefChain(body, skew, budget));
  const listed = read instanceof PdfRejected ? undefined : read;
  const rebuild = (): Rebuilt => rebuildSection(body, listed, trial.openContainers, budget);
  if (listed && skew === 0 && endsSoundly(body, listed, budget)) {
    const kept = { chain: listed, repair: 'none' } as const;
    if (trial.isSigned && trial.opens(listed)) return kept;
    const listing = judgeListing(body, listed, budget);
    // A new revision does not hide faults in the entries, so each viewer keeps handling them as
    // before.
    if ((listing === 'sound' || mayBeSigned(file, budget)) && trial.opens(listed)) return kept;
    if (listing === 'doubtful' && trial.opens(listed)) {
      const rebuilt = orDamage(rebuild);
      if (rebuilt instanceof PdfRejected || rebuilt.isAsListed) return kept;
      return { chain: [rebuilt.section], repair: 'rebuilt' };
    }
  }

  const { section, isAsListed, corrections } = rebuild();
  if (!mayBeSigned(file, budget)) return { chain: [section], repair: 'rebuilt' };
  if (listed && isAsListed) return { chain: listed, repair: 'none' };
  // The signed revisions stay in the chain, and every object stays the one that was signed.
  if (listed && corrections) return { chain: [corrections, ...listed], repair: 'corrected' };
  throw damaged(
    'its cross-references are wrong, and a repair would change what an earlier signature covers',
  );
}
