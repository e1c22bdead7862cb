import { MAX_DEPTH } from '../limits.js';
import { tooComplex } from '../xml-rejected.js';
import { type Libxml, NAMESPACE, NODE, NodeType, type Pointer } from './libxml.js';

const ID_NAMES = new Set(['Id', 'ID', 'id']);

/** What one pass over a tree finds. */
export interface Survey {
  /** In document order. */
  elements: Pointer[];
  /** The elements with the local name `Signature`. */
  signatures: Pointer[];
  /** An id that several elements have leads to null. */
  ids: Map<string, Pointer | null>;
  /** Canonicalizing an element takes the square of its attributes, and of its namespaces. */
  crowding: number;
  /** That of the deepest element. The root's is 1. */
  depth: number;
}

export function survey(lib: Libxml, root: Pointer): Survey {
  const found: Survey = { elements: [], signatures: [], ids: new Map(), crowding: 0, depth: 0 };
  // The parser keeps each name once.
  const names = new Map<Pointer, string>();
  const nameOf = (node: Pointer): string => {
    const key = lib.get(node, NODE.name);
    return names.get(key) ?? names.set(key, lib.text(node, NODE.name)).get(key)!;
  };

  function visit(element: Pointer, depth: number, inherited: number): void {
    if (depth > MAX_DEPTH) throw tooComplex(`it is nested more than ${MAX_DEPTH} deep`);
    found.depth = Math.max(found.depth, depth);
    found.elements.push(element);
    if (nameOf(element) === 'Signature') found.signatures.push(element);
    let [attributes, namespaces] = [0, inherited];
    for (let it = lib.get(element, NODE.declarations); it; it = lib.get(it, NAMESPACE.next)) {
      namespaces++;
    }
    for (let it = lib.get(element, NODE.attributes); it; it = lib.get(it, NODE.next)) {
      attributes++;
      const value = ID_NAMES.has(nameOf(it)) && lib.get(it, NODE.children);
      if (!value) continue;
      const id = lib.text(value, NODE.content);
      found.ids.set(id, found.ids.has(id) && found.ids.get(id) !== element ? null : element);
    }
    found.crowding += attributes ** 2 + namespaces ** 2;
    for (let it = lib.get(element, NODE.children); it; it = lib.get(it, NODE.next)) {
      if (lib.get(it, NODE.type) === NodeType.element) visit(it, depth + 1, namespaces);
    }
  }

  visit(root, 1, 0);
  return found;
}
