import { MAX_FILTER_STEPS, WORK_OF_A_STEP } from '../limits.js';
import { NODE, NodeType, type Pointer } from '../tree/libxml.js';
import { filtered, less, type NodeFilter, type NodeSet } from '../tree/node-set.js';
import { DSIG, type XmlElement } from '../tree/xml-document.js';
import { expressionOf, keyOf, type NodeKey, select } from '../tree/xpath.js';
import { malformed, unsupported } from '../xml-rejected.js';
import { Transform } from './algorithms.js';

/**
 * Nearly all signatures use one of these, to leave out whole subtrees. They are answered without
 * asking about each node. White space is removed before they are matched.
 */
const NOT_IN_SIGNATURES = /^not\(ancestor-or-self::([\w.-]+):Signature\)$/;
const ALL_SIGNATURES = /^\/(?:\/|descendant::)([\w.-]+):Signature$/;
const NOT_IN_OWN_CONTAINER =
  /^count\(ancestor-or-self::(([\w.-]+):([\w.-]+))\|here\(\)\/ancestor::\1\[1\]\)>count\(ancestor-or-self::\1\)$/;

const OPERATIONS: Record<string, (isKept: boolean, isSelected: boolean) => boolean> = {
  intersect: (isKept, isSelected) => isKept && isSelected,
  subtract: (isKept, isSelected) => isKept && !isSelected,
  union: (isKept, isSelected) => isKept || isSelected,
};

/** The XPath transform of XMLDSig, 6.6.3: the expression is a test of each node. */
export function applyXPath(set: NodeSet, transform: XmlElement): NodeSet {
  const { document } = set;
  const source = transform.one('XPath');
  const subtrees = signaturesIf(NOT_IN_SIGNATURES, source, set) ?? ownContainer(source, set);
  if (subtrees) return less(set, subtrees);

  const expression = expressionOf(source, document);
  if (!isBalanced(expression)) throw malformed('its XPath cannot be evaluated');
  const failing = `[not(self::node()[boolean(${expression})])]`;
  // One union of the three would take libxml2 the square of the time.
  const axes = ['/descendant::node()', '/descendant::*/@*', '/descendant::*/namespace::*'];
  const dropped = new Set(axes.flatMap((axis) => select(document, axis + failing, source)));
  return filtered(set, (node, parent) => !dropped.has(keyOf(document.lib, node, parent)));
}

/** XPath Filter 2.0: each expression selects whole subtrees. */
export function applyFilter2(set: NodeSet, transform: XmlElement): NodeSet {
  const { document } = set;
  const { lib } = document;
  const sources = transform.all('XPath', Transform.filter2);
  if (sources.length > MAX_FILTER_STEPS) throw unsupported('number of XPaths in a filter');
  const steps = sources.map((source) => {
    const name = source.attribute('Filter') ?? '';
    if (!Object.hasOwn(OPERATIONS, name)) throw malformed('its XPath names no known filter');
    const tops: NodeKey[] =
      signaturesIf(ALL_SIGNATURES, source, set) ??
      select(document, expressionOf(source, document), source);
    return { combine: OPERATIONS[name]!, tops: new Set(tops) };
  });
  if (steps.length === 0) throw malformed('its filter has no XPath');

  const all = steps.flatMap(({ tops }) => [...tops]);
  const isInnerElement = (key: NodeKey): key is Pointer =>
    typeof key === 'number' &&
    lib.get(key, NODE.type) === NodeType.element &&
    key !== document.root.node;
  if (steps.every(({ combine }) => combine === OPERATIONS.subtract) && all.every(isInnerElement)) {
    return less(set, all);
  }
  const filter: NodeFilter = (node, parent) => {
    const line = [keyOf(lib, node, parent)];
    for (let it = parent; it; it = lib.get(it, NODE.parent)) line.push(it);
    return steps.reduce(
      (isKept, { combine, tops }) =>
        combine(
          isKept,
          line.some((key) => tops.has(key)),
        ),
      true,
    );
  };
  return filtered(set, filter, steps.length * document.workOfAClimb * WORK_OF_A_STEP);
}

function match(pattern: RegExp, source: XmlElement): (string | undefined)[] {
  return pattern.exec(source.text.replace(/\s+/g, '')) ?? [];
}

function signaturesIf(pattern: RegExp, source: XmlElement, set: NodeSet): Pointer[] | undefined {
  const [, prefix] = match(pattern, source);
  if (!prefix || source.namespaces.get(prefix) !== DSIG) return undefined;
  return set.document.signatures.map(({ node }) => node);
}

function ownContainer(source: XmlElement, set: NodeSet): Pointer[] | undefined {
  const [, , prefix, name] = match(NOT_IN_OWN_CONTAINER, source);
  const namespace = prefix && source.namespaces.get(prefix);
  if (!namespace || source.document !== set.document) return undefined;
  const container = source.ancestors.find((it) => it.is(namespace, name!));
  return container && [container.node];
}

/** Otherwise the expression could close the test that it is put into. */
function isBalanced(expression: string): boolean {
  let depth = 0;
  for (const [token] of expression.matchAll(/"[^"]*"|'[^']*'|[()]/g)) {
    if (token === '(') depth++;
    if (token === ')' && --depth < 0) return false;
  }
  return depth === 0;
}
