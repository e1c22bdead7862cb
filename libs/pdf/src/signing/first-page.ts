import type { PdfDocument } from '../document.js';
import { damaged } from '../pdf-rejected.js';
import { nameOf, PdfRef, type PdfDict } from '../syntax/values.js';

export function findFirstPage(document: PdfDocument): { ref: PdfRef; dict: PdfDict } {
  const pending = [document.catalog.get('Pages')];
  const seen = new Set<PdfDict>();
  while (pending.length > 0) {
    const ref = pending.pop();
    const dict = document.resolve(ref);
    if (!(dict instanceof Map)) throw damaged('a part of its page tree is missing');
    if (seen.has(dict)) throw damaged('its page tree forms a loop');
    seen.add(dict);

    const type = nameOf(document.get(dict, 'Type')) ?? (dict.has('Kids') ? 'Pages' : 'Page');
    if (type === 'Pages') {
      for (const kid of document.array(dict, 'Kids').toReversed()) pending.push(kid);
    } else if (type === 'Page' && ref instanceof PdfRef) return { ref: document.target(ref), dict };
    else throw damaged('its page tree holds something that is not a page');
  }
  throw damaged('it has no pages');
}
