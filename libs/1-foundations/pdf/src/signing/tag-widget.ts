import { checkLimit } from '../limits.js';
import { dictOf, isCount, PdfName, PdfRef, type PdfDict, type PdfValue } from '../syntax/values.js';
import type { IncrementalUpdate } from '../update/incremental-update.js';
import { claims } from './claimed-standards.js';

/**
 * PDF/UA requires each widget to be in the structure tree, and the page's tab order to follow that
 * tree.
 */
export function tagWidget(update: IncrementalUpdate, widget: PdfRef, page: PdfRef): void {
  const { document } = update;
  const rootRef = document.catalog.get('StructTreeRoot');
  if (!(rootRef instanceof PdfRef) || !claims(document, 'PDF/UA')) return;
  const oldRoot = document.resolve(rootRef);
  if (!(oldRoot instanceof Map)) return;
  const oldTree = document.get(oldRoot, 'ParentTree');
  if (!(oldTree instanceof Map)) return;

  const root = update.editDict(rootRef);
  // The only top element is the document's, and everything else belongs inside it.
  const [top, ...others] = kidsOf(update, root);
  const isOnlyTop =
    top instanceof PdfRef && others.length === 0 && document.resolve(top) instanceof Map;
  const parentRef = isOnlyTop ? top : rootRef;
  const element = update.add(
    dictOf({
      Type: new PdfName('StructElem'),
      S: new PdfName('Form'),
      P: parentRef,
      Pg: page,
      K: dictOf({ Type: new PdfName('OBJR'), Obj: widget }),
    }),
  );
  const parent = update.editDict(parentRef);
  parent.set('K', [...kidsOf(update, parent), element]);

  const declared = document.get(root, 'ParentTreeNextKey');
  const key = Math.max(isCount(declared) ? declared : 0, lastKey(update, oldTree) + 1);
  const kids = document.array(oldTree, 'Kids');
  const tree =
    kids.length > 0
      ? { Kids: [...kids, update.add(dictOf({ Limits: [key, key], Nums: [key, element] }))] }
      : { Nums: [...document.array(oldTree, 'Nums'), key, element] };
  root.set('ParentTree', update.add(dictOf(tree))).set('ParentTreeNextKey', key + 1);
  update.editDict(widget).set('StructParent', key);
  update.editDict(page).set('Tabs', new PdfName('S'));
}

/** /K holds one kid or an array of them. */
function kidsOf({ document }: IncrementalUpdate, element: PdfDict): readonly PdfValue[] {
  const kids = document.get(element, 'K');
  return kids === null || Array.isArray(kids)
    ? document.array(element, 'K')
    : [element.get('K') ?? null];
}

function lastKey(update: IncrementalUpdate, node: PdfDict, depth = 0): number {
  const { document } = update;
  checkLimit('nesting', depth);
  const lastKid = document.resolve(document.array(node, 'Kids').at(-1));
  if (lastKid instanceof Map) return lastKey(update, lastKid, depth + 1);
  const key = document.resolve(document.array(node, 'Nums').at(-2));
  return isCount(key) ? key : -1;
}
