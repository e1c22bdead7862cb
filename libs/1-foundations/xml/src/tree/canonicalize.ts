import { WORK_OF_A_STEP } from '../limits.js';
import { XmlRejected } from '../xml-rejected.js';
import { type Libxml, NODE, NodeType, type Pointer } from './libxml.js';
import { holds, type NodeSet } from './node-set.js';

/** As libxml2 numbers them. */
const MODES = { inclusive: 0, exclusive: 1, 'inclusive-1.1': 2 };

export interface Canonicalization {
  mode: keyof typeof MODES;
  withComments: boolean;
  /** For `exclusive`: the prefixes that are treated as in `inclusive`. */
  prefixes?: string[];
}

export function canonicalize(set: NodeSet, method: Canonicalization): Buffer {
  const { document, top, filter, filterWork = 0 } = set;
  const { lib } = document;
  if (!holds({ ...set, filter: undefined }, top)) return Buffer.alloc(0);
  const ancestors = new Set<Pointer>();
  for (let it = lib.get(top, NODE.parent); it; it = lib.get(it, NODE.parent)) ancestors.add(it);

  const chunks: Buffer[] = [];
  const isAll = !filter && lib.get(top, NODE.type) === NodeType.document;
  // Nodes that give no output, such as comments, must count too.
  let work = isAll ? document.file.length / WORK_OF_A_STEP : 0;
  const { workLeft } = document;
  lib.onOutput = (bytes) =>
    (work += bytes.length) <= workLeft && chunks.push(Buffer.from(bytes)) > 0;
  lib.isVisible = (node, parent) => {
    if (node !== top && (ancestors.has(node) || ancestors.has(parent))) return false;
    return (work += WORK_OF_A_STEP + filterWork) <= workLeft && (filter?.(node, parent) ?? true);
  };
  const restore = prune(set);
  let isDone: boolean;
  try {
    const withComments = method.withComments && set.withComments;
    isDone = execute(lib, document.node, { ...method, withComments }, isAll);
  } finally {
    restore();
  }
  document.spend(work);
  if (!isDone) {
    throw new XmlRejected(
      'not-xml',
      'The XML has no canonical form: a namespace is not an absolute URI.',
    );
  }
  return Buffer.concat(chunks);
}

/**
 * libxml2 walks the whole document and asks about each node. So all that lies outside the set is
 * unlinked meanwhile, and the time follows the size of the set. Returns what undoes that.
 */
function prune({ document: { lib }, top, without }: NodeSet): () => void {
  const undo: [Pointer, number, number][] = [];
  const link = (node: Pointer, field: number, value: Pointer): void => {
    undo.push([node, field, lib.get(node, field)]);
    lib.set(node, field, value);
  };
  for (const node of without) {
    const [previous, next] = [lib.get(node, NODE.previous), lib.get(node, NODE.next)];
    if (previous) link(previous, NODE.next, next);
    else link(lib.get(node, NODE.parent), NODE.children, next);
    if (next) link(next, NODE.previous, previous);
  }
  for (let node = top, parent; (parent = lib.get(node, NODE.parent)); node = parent) {
    link(parent, NODE.children, node);
    link(node, NODE.next, 0);
  }
  return () => undo.reverse().forEach((change) => lib.set(...change));
}

function execute(
  lib: Libxml,
  document: Pointer,
  { mode, withComments, prefixes = [] }: Canonicalization,
  isAll: boolean,
): boolean {
  const { c, callbacks } = lib;
  const table = Buffer.alloc(4 * (prefixes.length + 1));
  return lib.lend([table, ...prefixes], (list, ...names) => {
    names.forEach((name, index) => lib.set(list, index, name));
    const output = c._xmlOutputBufferCreateIO(callbacks.output, 0, 0, 0);
    const visible = isAll ? 0 : callbacks.visible;
    const inclusive = names.length > 0 ? list : 0;
    const status = c._xmlC14NExecute(
      document,
      visible,
      0,
      MODES[mode],
      inclusive,
      +withComments,
      output,
    );
    return Math.min(status, c._xmlOutputBufferClose(output)) >= 0;
  });
}
