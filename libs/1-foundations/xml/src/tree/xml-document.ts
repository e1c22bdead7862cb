import {
  MAX_SIGNATURES,
  QUICK_BYTES,
  WORK_OF_A_STEP,
  workAllowed,
  xpathMsAllowed,
} from '../limits.js';
import { BudgetExceeded, malformed, tooComplex } from '../xml-rejected.js';
import { withinTime } from './time-limit.js';
import { Libxml, NAMESPACE, NODE, NodeType, type Pointer } from './libxml.js';
import { parse } from './parse.js';
import { type Survey, survey } from './survey.js';

export const DSIG = 'http://www.w3.org/2000/09/xmldsig#';

/** Comparing two attributes or namespaces is much cheaper than writing a byte. */
const CROWDING_PER_BYTE = 8;

/** What a document shares with those that were parsed on its behalf. */
interface Scope {
  lib: Libxml;
  quick: boolean;
  workLeft: number;
  msLeft: number;
  /** The memory of `lib` may be in any state. */
  hasCrashed: boolean;
  trees: Pointer[];
}

/**
 * Parses a file for the time of `use`. Throws `XmlRejected` for a file that is not well-formed, has
 * a DOCTYPE or is past a limit. With `quick`, it throws `BudgetExceeded` rather than work for long.
 */
export async function withXml<Result>(
  file: Buffer,
  use: (document: XmlDocument) => Result | Promise<Result>,
  { quick = false }: { quick?: boolean } = {},
): Promise<Result> {
  const lib = await Libxml.load();
  const scope: Scope = {
    lib,
    quick,
    workLeft: workAllowed(0, quick),
    msLeft: xpathMsAllowed(file.length),
    hasCrashed: false,
    trees: [],
  };
  try {
    const document = new XmlDocument(file, scope);
    const result = await use(document);
    // In case `use` took the end of the allowance for the fault of one signature.
    document.spend(0);
    return result;
  } catch (error) {
    if ((error as Error).name !== 'RuntimeError') throw error;
    scope.hasCrashed = true;
    throw tooComplex('it needs too much memory');
  } finally {
    if (!scope.hasCrashed) for (const tree of scope.trees) lib.c._xmlFreeDoc(tree);
    lib.release(scope.hasCrashed);
  }
}

export class XmlDocument {
  readonly lib: Libxml;
  readonly node: Pointer;
  readonly root: XmlElement;
  /** Every ds:Signature, in document order. */
  readonly signatures: XmlElement[];
  private readonly found: Survey;
  private readonly wrappers = new Map<Pointer, XmlElement>();

  constructor(
    readonly file: Buffer,
    private readonly scope: Scope,
  ) {
    const { lib, quick, trees } = scope;
    if (quick && file.length > QUICK_BYTES) throw new BudgetExceeded();
    if (trees.length === 0) scope.workLeft = workAllowed(file.length, quick);
    this.lib = lib;
    this.node = parse(lib, file);
    trees.push(this.node);
    this.root = this.element(lib.c._xmlDocGetRootElement(this.node));
    this.found = survey(lib, this.root.node);
    this.spend(this.found.crowding / CROWDING_PER_BYTE);
    this.signatures = this.found.signatures
      .map((node) => this.element(node))
      .filter(({ namespace }) => namespace === DSIG);
    if (this.signatures.length > MAX_SIGNATURES) {
      throw tooComplex(`it has more than ${MAX_SIGNATURES} signatures`);
    }
  }

  get workLeft(): number {
    return this.scope.workLeft;
  }

  /** What it costs at most to go from a node up to the root. */
  get workOfAClimb(): number {
    return Math.ceil(this.found.depth / WORK_OF_A_STEP);
  }

  /** Once the allowance is used up, every call throws. */
  spend(work: number): void {
    if ((this.scope.workLeft -= work) >= 0) return;
    throw this.scope.quick ? new BudgetExceeded() : tooComplex('its signatures take too much work');
  }

  /** Call it before work whose cost cannot be told in advance. */
  leaveEventLoop(): void {
    if (this.scope.quick) this.spend(Infinity);
  }

  /** For a call into libxml2 whose work cannot be counted. It is stopped when the time is up. */
  timed<Result>(call: () => Result): Result {
    const { scope } = this;
    const start = performance.now();
    const done = withinTime(scope.msLeft, call);
    scope.msLeft -= performance.now() - start;
    scope.hasCrashed ||= !done;
    if (!done || scope.msLeft <= 0) this.spend(Infinity);
    return done!.result;
  }

  /** Parses another file, which lives as long as this one and shares its allowance. */
  parseOther(file: Buffer): XmlDocument {
    // A tree takes several times the memory of its text.
    this.spend(4 * file.length);
    return new XmlDocument(file, this.scope);
  }

  element(node: Pointer): XmlElement {
    if (!this.wrappers.has(node)) this.wrappers.set(node, new XmlElement(this, node));
    return this.wrappers.get(node)!;
  }

  /** Refuses a repeated id: a reader could be shown one element while the other is checked. */
  byId(id: string): XmlElement | undefined {
    const node = this.found.ids.get(id);
    if (node === null) throw malformed(`several elements have the id "${id.slice(0, 100)}"`);
    return node === undefined ? undefined : this.element(node);
  }

  ordinalOf(element: XmlElement): number {
    return this.found.elements.indexOf(element.node);
  }
}

/** An element of an open document. There is one object for each, so they compare with `===`. */
export class XmlElement {
  /** Without its prefix. */
  readonly name: string;
  readonly namespace: string;
  private elements: XmlElement[] | undefined;

  constructor(
    readonly document: XmlDocument,
    readonly node: Pointer,
  ) {
    const { lib } = document;
    const namespace = lib.get(node, NODE.namespace);
    this.name = lib.text(node, NODE.name);
    this.namespace = namespace ? lib.text(namespace, NAMESPACE.uri) : '';
  }

  get parent(): XmlElement | undefined {
    const parent = this.document.lib.get(this.node, NODE.parent);
    return parent === this.document.node ? undefined : this.document.element(parent);
  }

  /** The nearest first. */
  get ancestors(): XmlElement[] {
    const all: XmlElement[] = [];
    for (let it = this.parent; it; it = it.parent) all.push(it);
    this.document.spend(all.length * WORK_OF_A_STEP);
    return all;
  }

  /** Each use counts as work, so that no search among them can be repeated without end. */
  get children(): XmlElement[] {
    this.elements ??= this.childNodes(NodeType.element).map((it) => this.document.element(it));
    this.document.spend(this.elements.length * WORK_OF_A_STEP);
    return this.elements;
  }

  /** How many elements start before it. */
  get ordinal(): number {
    return this.document.ordinalOf(this);
  }

  /** The text directly in it, joined across comments. */
  get text(): string {
    return this.childNodes(NodeType.text)
      .map((it) => this.document.lib.text(it, NODE.content))
      .join('');
  }

  /** The namespaces in scope, by prefix. The default one has ''. */
  get namespaces(): Map<string, string> {
    const { lib } = this.document;
    const all = this.parent?.namespaces ?? new Map<string, string>();
    for (const it of lib.list(this.node, NODE.declarations, NAMESPACE.next)) {
      all.set(lib.text(it, NAMESPACE.prefix), lib.text(it, NAMESPACE.uri));
    }
    return all;
  }

  is(namespace: string, name: string): boolean {
    return this.name === name && this.namespace === namespace;
  }

  /** The value of an attribute, by default of one without a namespace. */
  attribute(name: string, namespace = ''): string | undefined {
    const { lib } = this.document;
    for (const it of lib.list(this.node, NODE.attributes)) {
      if (lib.text(it, NODE.name) !== name) continue;
      const own = lib.get(it, NODE.namespace);
      if ((own ? lib.text(own, NAMESPACE.uri) : '') !== namespace) continue;
      const value = lib.get(it, NODE.children);
      return value ? lib.text(value, NODE.content) : '';
    }
    return undefined;
  }

  /** The children with this name, by default in its own namespace. */
  all(name: string, namespace = this.namespace): XmlElement[] {
    return this.children.filter((child) => child.is(namespace, name));
  }

  /** Throws if there are several, since readers could disagree on which one counts. */
  optional(name: string, namespace?: string): XmlElement | undefined {
    const [first, second] = this.all(name, namespace);
    if (second) throw malformed(`it has more than one ${name}`);
    return first;
  }

  one(name: string, namespace?: string): XmlElement {
    const child = this.optional(name, namespace);
    if (!child) throw malformed(`it has no ${name}`);
    return child;
  }

  private childNodes(type: number): Pointer[] {
    const { lib } = this.document;
    return [...lib.list(this.node, NODE.children)].filter((it) => lib.get(it, NODE.type) === type);
  }
}
