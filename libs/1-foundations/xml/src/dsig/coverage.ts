import { WORK_OF_A_STEP } from '../limits.js';
import { NODE, NodeType, type Pointer } from '../tree/libxml.js';
import { holds, type NodeSet, workOfHolds } from '../tree/node-set.js';
import type { XmlDocument, XmlElement } from '../tree/xml-document.js';

/** A node that no reference covers. `element` is the node itself, or else its parent. */
export interface Uncovered {
  kind: 'element' | 'attribute' | 'text' | 'instruction';
  name: string;
  element: XmlElement | undefined;
}

const KINDS = new Map<number, Uncovered['kind']>([
  [NodeType.element, 'element'],
  [NodeType.attribute, 'attribute'],
  [NodeType.text, 'text'],
  [NodeType.instruction, 'instruction'],
]);

export function isCovered(element: XmlElement, sets: NodeSet[]): boolean {
  return uncoveredIn(element.document, sets, element.node).next().done === true;
}

/** The nodes from `node` down that are in none of the sets, apart from comments and white space. */
export function* uncoveredIn(
  document: XmlDocument,
  sets: NodeSet[],
  node: Pointer = document.node,
): Generator<Uncovered, void> {
  const { lib } = document;
  document.spend(sets.reduce((work, set) => work + workOfHolds(set), WORK_OF_A_STEP));
  const holding = sets.filter((set) => holds(set, node));
  const plain = holding.find(({ filter }) => !filter);
  if (plain) {
    const here = { ...plain, top: node, without: new Set<Pointer>() };
    const others = sets.filter((set) => set !== plain);
    for (const gap of plain.without)
      if (holds(here, gap)) yield* uncoveredIn(document, others, gap);
    return;
  }
  const type = lib.get(node, NODE.type);
  const kind = KINDS.get(type);
  if (
    kind &&
    holding.length === 0 &&
    (kind !== 'text' || /[^\t\n\r ]/.test(lib.text(node, NODE.content)))
  ) {
    const owner = kind === 'element' ? node : lib.get(node, NODE.parent);
    const element = owner === document.node ? undefined : document.element(owner);
    yield { kind, name: lib.text(node, NODE.name), element };
  }
  if (kind === 'element') {
    for (const it of lib.list(node, NODE.attributes)) yield* uncoveredIn(document, sets, it);
  }
  if (kind === 'element' || type === NodeType.document) {
    for (const it of lib.list(node, NODE.children)) yield* uncoveredIn(document, sets, it);
  }
}
