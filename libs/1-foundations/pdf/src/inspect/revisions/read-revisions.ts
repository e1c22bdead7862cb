import type { Budget } from '../../budget.js';
import { checkLimit } from '../../limits.js';
import { orDamage, PdfRejected } from '../../pdf-rejected.js';
import { startNear } from '../../xref/find-start.js';
import { readXrefChain } from '../../xref/read-chain.js';
import { ObjectStore } from './object-store.js';
import { Revision } from './revision.js';

const ENDING = /^startxref[\s\0]*(\d+)(?:[\s\0]*%%EOF)?/;
const LONGEST_ENDING = 256;

/**
 * Yields every revision, oldest first. Revisions are found by their `startxref` endings, because a
 * later revision could drop a signed one from the cross-reference chain. A revision that does not
 * build on the previous one gets its own object store.
 */
export function* readRevisions(
  { body, skew }: { body: Buffer; skew: number },
  password: string,
  budget: Budget,
): Generator<Revision> {
  let previous: Revision | undefined;
  const last = body.lastIndexOf('startxref');
  for (let at = -1, count = 1; (at = body.indexOf('startxref', at + 1)) >= 0; count++) {
    checkLimit('sections', count);
    const ending = ENDING.exec(body.toString('latin1', at, at + LONGEST_ENDING));
    if (!ending) continue;
    const bytes = body.subarray(0, at + ending[0].length);
    // An embedded file has an ending too, as has the first page of a linearized one.
    if (at !== last && !startNear(bytes, Number(ending[1]) - skew, budget)) continue;
    const known = previous?.sections[0].offset;
    const chain = orDamage(() => readXrefChain(bytes, skew, budget, known));
    if (!(chain instanceof PdfRejected) && chain[0].offset !== known) {
      const store = chain.at(-1)?.offset === known ? previous?.store : undefined;
      if (store) chain.pop();
      previous = new Revision(store ?? new ObjectStore(budget, skew), bytes, chain, password);
      yield previous;
    }
  }
}
