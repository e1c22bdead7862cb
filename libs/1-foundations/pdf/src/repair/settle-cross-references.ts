import type { Budget } from '../budget.js';
import { damaged, orDamage, PdfRejected } from '../pdf-rejected.js';
import { readXrefChain } from '../xref/read-chain.js';
import type { XrefChain } from '../xref/section.js';
import { endsSoundly, judgeListing } from './find-faults.js';
import { mayBeSigned } from './may-be-signed.js';
import { rebuildSection, type OpenContainers, type Rebuilt } from './rebuild-section.js';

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
 * Unless it is `none`, the chain's first section is not in the file, and a new revision must list
 * its entries. A `rebuilt` one replaces the file's own, and a `corrected` one is laid over them.
 */
export type Repair = 'none' | 'corrected' | 'rebuilt';

/**
 * The cross-references that a new revision can build on. Viewers repair a PDF only while it looks
 * broken, so a sound revision on top of wrong cross-references can leave its pages blank. Those are
 * rebuilt, and the revision must then list every object.
 */
export function settleCrossReferences(trial: Trial): { chain: XrefChain; repair: Repair } {
  const { file, body, skew, budget } = trial;
  const read = orDamage(() => readXrefChain(body, skew, budget));
  const listed = read instanceof PdfRejected ? undefined : read;
  const rebuild = (): Rebuilt => rebuildSection(body, listed, trial.openContainers, budget);
  if (listed && skew === 0 && endsSoundly(body, listed, budget)) {
    const kept = { chain: listed, repair: 'none' } as const;
    const listing = judgeListing(body, listed, budget);
    // A new revision hides no fault of the listing, so each viewer goes on treating it as it did.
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
