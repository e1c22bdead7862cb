import { WORK_OF_A_STEP } from '../limits.js';
import { NODE, NodeType, type Pointer } from './libxml.js';
import type { XmlDocument, XmlElement } from './xml-document.js';

/** For an attribute or a namespace, `parent` is the element that it is asked about for. */
export type NodeFilter = (node: Pointer, parent: Pointer) => boolean;

/** Some nodes of a document. Most sets are a subtree less a few others, and need no filter. */
export interface NodeSet {
  document: XmlDocument;
  /** An element, or the document's node. */
  top: Pointer;
  withComments: boolean;
  /** The tops of subtrees that are left out. */
  without: ReadonlySet<Pointer>;
  filter?: NodeFilter;
  /** What it costs to ask the filter about one node. */
  filterWork?: number;
}

export function subtreeOf({ document, node }: XmlElement, withComments = true): NodeSet {
  return { document, top: node, withComments, without: new Set() };
}

export function wholeOf(document: XmlDocument, withComments: boolean): NodeSet {
  return { document, top: document.node, withComments, without: new Set() };
}

export function less(set: NodeSet, subtrees: Iterable<Pointer>): NodeSet {
  return { ...set, without: new Set([...set.without, ...subtrees]) };
}

export function filtered(set: NodeSet, filter: NodeFilter, work = WORK_OF_A_STEP): NodeSet {
  const earlier = set.filter;
  return {
    ...set,
    filter: earlier ? (...node) => earlier(...node) && filter(...node) : filter,
    filterWork: (set.filterWork ?? 0) + work,
  };
}

/** Whether a node other than a namespace is in the set, if comments are. */
export function holds(
  { document: { lib }, top, without, filter }: NodeSet,
  node: Pointer,
): boolean {
  let isBelowTop = false;
  for (let it = node; it; it = lib.get(it, NODE.parent)) {
    if (without.has(it)) return false;
    isBelowTop ||= it === top;
  }
  return isBelowTop && (filter?.(node, lib.get(node, NODE.parent)) ?? true);
}

export function workOfHolds({ document, filterWork = 0 }: NodeSet): number {
  return document.workOfAClimb + filterWork;
}

/** The set's text nodes, joined. */
export function textOf(set: NodeSet): string {
  const { lib } = set.document;
  const below = (node: Pointer): string => {
    set.document.spend(workOfHolds(set));
    const type = lib.get(node, NODE.type);
    if (type === NodeType.text) return holds(set, node) ? lib.text(node, NODE.content) : '';
    const isParent = type === NodeType.element || type === NodeType.document;
    return isParent ? Array.from(lib.list(node, NODE.children), below).join('') : '';
  };
  return below(set.top);
}
