import { WORK_OF_A_STEP } from '../limits.js';
import { malformed, unsupported } from '../xml-rejected.js';
import {
  type Libxml,
  NAMESPACE,
  NODE,
  NODE_LIST,
  NodeType,
  type Pointer,
  XPATH_CONTEXT,
  XPATH_RESULT,
} from './libxml.js';
import type { XmlDocument, XmlElement } from './xml-document.js';

const MAX_LENGTH = 4096;
const WORK_OF_A_CONTEXT = 4096;
const NODE_SET = 1;
/** A string, which is left alone, or a call that libxml2 cannot answer. */
const CALLS =
  /"[^"]*"|'[^']*'|(?<![\w.:-])(?:(here)\s*\(\s*\)|(id)\s*\((?:\s*("[^"]*"|'[^']*')\s*\))?)/g;

/** A node's address. A namespace node has none of its own, and is named by `keyOf`. */
export type NodeKey = Pointer | string;

export function keyOf(lib: Libxml, node: Pointer, parent: Pointer): NodeKey {
  const isNamespace = lib.get(node, NODE.type) === NodeType.namespace;
  return isNamespace ? `${parent} ${lib.text(node, NAMESPACE.prefix)}` : node;
}

/** The expression in an XPath element, with paths in place of `here()` and `id('…')`. */
export function expressionOf(source: XmlElement, document: XmlDocument): string {
  if (source.text.length > MAX_LENGTH) throw unsupported('length of an XPath');
  const expression = source.text.replace(
    CALLS,
    (match, here?: string, id?: string, literal?: string) => {
      if (!here && !id) return match;
      if (here && source.document !== document)
        throw malformed('it uses here() on another document');
      if (id && !literal) throw unsupported('XPath function id() with a computed argument');
      const ids = literal?.slice(1, -1).trim().split(/\s+/);
      const elements = ids?.flatMap((it) => document.byId(it) ?? []) ?? [source];
      return `(${elements.map(pathOf).join('|') || '/..'})`;
    },
  );
  if (expression.length > MAX_LENGTH) throw unsupported('length of an XPath');
  return expression;
}

function pathOf(element: XmlElement): string {
  const { parent } = element;
  return parent ? `${pathOf(parent)}/*[${parent.children.indexOf(element) + 1}]` : '/*';
}

/** Evaluates from the document's node, with the prefixes in scope at `source`. */
export function select(document: XmlDocument, expression: string, source: XmlElement): NodeKey[] {
  document.leaveEventLoop();
  checkMemory(document, expression);
  const { lib } = document;
  const { c } = lib;
  const context = c._xmlXPathNewContext(document.node);
  for (const binding of source.namespaces) {
    if (binding[0]) lib.lend(binding, (prefix, uri) => c._xmlXPathRegisterNs(context, prefix, uri));
  }
  c._xmlXPathSetContextNode(document.node, context);
  const stepLimit = Math.floor(document.workLeft / WORK_OF_A_STEP) + 1;
  lib.set(context, XPATH_CONTEXT.stepLimit, stepLimit);
  const compiled = lib.lend([expression], (text) => c._xmlXPathCtxtCompile(context, text));
  const result = compiled && document.timed(() => c._xmlXPathCompiledEval(compiled, context));
  try {
    document.spend(lib.get(context, XPATH_CONTEXT.steps) * WORK_OF_A_STEP);
    if (!result || lib.get(result, XPATH_RESULT.type) !== NODE_SET) {
      throw malformed('its XPath cannot be evaluated');
    }
    return keysIn(lib, lib.get(result, XPATH_RESULT.nodes));
  } finally {
    c._xmlXPathFreeObject(result);
    c._xmlXPathFreeCompExpr(compiled);
    c._xmlXPathFreeContext(context);
  }
}

/** Each argument or bracket can hold a copy of all the text, and a result is copied again. */
function checkMemory(document: XmlDocument, expression: string): void {
  const copies = 2 * (expression.match(/,|\((?!\))/g)?.length ?? 0);
  const bytes = copies * document.file.length;
  document.spend(bytes > document.workLeft ? bytes : WORK_OF_A_CONTEXT);
}

function keysIn(lib: Libxml, list: Pointer): NodeKey[] {
  return Array.from({ length: list && lib.get(list, NODE_LIST.length) }, (_, index) => {
    const node = lib.get(lib.get(list, NODE_LIST.items), index);
    // In a result, a namespace is a copy whose `next` is its element.
    return keyOf(lib, node, lib.get(node, NAMESPACE.next));
  });
}
