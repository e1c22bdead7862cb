import type { Budget } from '../budget.js';
import { damaged } from '../pdf-rejected.js';
import { byteAt, type Bytes } from '../syntax/bytes.js';
import { isDigit } from '../syntax/scanner.js';
import type { PdfRef } from '../syntax/values.js';
import { findEntry, wasInUse, type XrefChain } from '../xref/section.js';
import { SEARCHED_PER_STEP } from './find-faults.js';

/**
 * Rejects a reference that we cannot resolve but some viewers can. Signing replaces what seems to
 * be missing, such as a page's annotations, and those viewers would then show less.
 */
export function checkAbsent(body: Bytes, chain: XrefChain, ref: PdfRef, budget: Budget): void {
  const { number, generation } = ref;
  const entry = findEntry(chain, number, budget);
  if (entry && entry.kind !== 'free') {
    if ((entry.kind === 'plain' ? entry.generation : 0) === generation) return;
    // PDFium ignores generation numbers.
    throw damaged(`object ${number} is named by a wrong generation, so only some viewers find it`);
  }
  if (wasInUse(chain, number, budget)) return;
  // Poppler searches the file for it.
  budget.spend('steps', Math.ceil(body.length / SEARCHED_PER_STEP));
  for (let at = -1; (at = body.indexOf(`${number} ${generation} obj`, at + 1)) >= 0;) {
    budget.spend('steps');
    if (isDigit(byteAt(body, at - 1))) continue;
    throw damaged(`object ${number} is not listed as in use, so only some viewers find it`);
  }
}
