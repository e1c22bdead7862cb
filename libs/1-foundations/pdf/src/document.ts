import { Budget, type BudgetSize } from './budget.js';
import { UNRESTRICTED, type Permissions } from './encryption/access.js';
import { SecurityHandler } from './encryption/security-handler.js';
import { checkLimit } from './limits.js';
import { damaged, orDamage } from './pdf-rejected.js';
import { checkAbsent } from './repair/check-absent.js';
import { type Repair, settleCrossReferences } from './repair/settle-cross-references.js';
import { ObjectStream } from './streams/object-stream.js';
import { type Bytes, bytesOf, type ByteSource } from './syntax/bytes.js';
import { readObjectBody } from './syntax/read-object.js';
import {
  PdfRef,
  PdfStream,
  PdfString,
  type PdfDict,
  type PdfValue,
  type Resolve,
} from './syntax/values.js';
import { findHeader } from './xref/find-header.js';
import { startAt } from './xref/find-start.js';
import { findEntry, type XrefChain } from './xref/section.js';

export interface OpenOptions {
  /** The user or owner password. It is ignored if the file needs none. */
  password?: string;
  /** With `quick`, the constructor and any later read or update may throw `BudgetExceeded`. */
  budget?: BudgetSize;
  /**
   * The caller has just signed the file. A signed file's entries are kept even if some are wrong, so
   * they need not be checked again.
   */
  isSigned?: boolean;
}

interface Reading {
  chain: XrefChain;
  objects: Map<string, PdfValue>;
  objectStreams: Map<number, ObjectStream>;
  security?: SecurityHandler;
}

/** The methods for reading values, from a document or from one revision of it. */
export type ValueReader = Pick<PdfDocument, 'budget' | 'resolve' | 'get' | 'dict' | 'array'>;

/**
 * A PDF whose objects are read and decrypted on demand. Callers must not modify the values that it
 * returns.
 */
export class PdfDocument {
  readonly file: Bytes;
  /** The file from its header on, which is where cross-reference offsets count from. */
  readonly body: Bytes;
  readonly sections: XrefChain;
  /** The repair that the file's cross-references needed to produce `sections`. */
  readonly repair: Repair;
  readonly trailer: PdfDict;
  readonly catalog: PdfDict;
  readonly budget: Budget;
  /** Only in an encrypted document. */
  readonly security: SecurityHandler | undefined;
  readonly permissions: Permissions;
  /** The cross-references in use, and the objects read through them. */
  private reading!: Reading;
  /** How many object reads are nested. A reference cycle hits the limit on this depth. */
  private depth = 0;

  constructor(
    source: Buffer | ByteSource,
    { password = '', budget, isSigned = false }: OpenOptions = {},
  ) {
    const file = (this.file = bytesOf(source));
    this.budget = new Budget(budget);
    const header = findHeader(file, this.budget);
    this.body = header.body;
    const { chain, repair } = settleCrossReferences({
      file,
      ...header,
      budget: this.budget,
      isSigned,
      opens: (tried) => orDamage(() => this.opensBy(tried, password)) === true,
      openContainers: (tried) => {
        this.readBy(tried, password);
        return (number, scanBudget) => this.openObjectStream(number, scanBudget);
      },
    });
    if (this.reading.chain !== chain) this.readBy(chain, password);
    this.sections = chain;
    this.repair = repair;
    this.trailer = chain[0].trailer;
    this.security = this.reading.security;
    this.permissions = this.security?.permissions ?? UNRESTRICTED;
    const catalog = this.dict(this.trailer, 'Root');
    if (!catalog) throw damaged('it has no catalog');
    this.catalog = catalog;
  }

  readonly resolve: Resolve = (value) =>
    value instanceof PdfRef ? this.read(this.target(value)) : (value ?? null);

  /** Follows a chain of references, and returns the one to the object that holds the value. */
  target(ref: PdfRef): PdfRef {
    for (let hops = 0; ; hops++) {
      checkLimit('nesting', hops);
      const value = this.read(ref);
      if (!(value instanceof PdfRef)) return ref;
      this.budget.spend('values');
      ref = value;
    }
  }

  get(owner: PdfDict | undefined, key: string): PdfValue {
    return this.resolve(owner?.get(key));
  }

  /** An entry that must be a dictionary, if it is there. */
  dict(owner: PdfDict | undefined, key: string): PdfDict | undefined {
    const value = this.getPart(owner, key);
    if (value !== null && !(value instanceof Map)) throw damaged(`/${key} is not a dictionary`);
    return value ?? undefined;
  }

  /** An entry that must be an array, if it is there. */
  array(owner: PdfDict | undefined, key: string): readonly PdfValue[] {
    const value = this.getPart(owner, key) ?? [];
    if (!Array.isArray(value)) throw damaged(`/${key} is not an array`);
    // Many dictionaries can share one long array, and the caller iterates over it for each of them.
    this.budget.spend('values', value.length);
    return value;
  }

  /** The object numbers from `first` on that anything read so far refers to. */
  referencesFrom(first: number): Set<number> {
    const numbers = new Set<number>();
    const visit = (value: PdfValue): void => {
      if (value instanceof Map || Array.isArray(value)) value.forEach(visit);
      else if (value instanceof PdfRef && value.number >= first) numbers.add(value.number);
    };
    visit(this.trailer);
    this.reading.objects.forEach(visit);
    return numbers;
  }

  /** The first part of the trailer's /ID, which names the document through all its revisions. */
  permanentId(): Buffer | undefined {
    const ids = this.get(this.reading.chain[0].trailer, 'ID');
    const first = Array.isArray(ids) ? this.resolve(ids[0]) : null;
    return first instanceof PdfString ? first.bytes : undefined;
  }

  private getPart(owner: PdfDict | undefined, key: string): PdfValue {
    const stored = owner?.get(key);
    const value = this.resolve(stored);
    if (value === null && stored instanceof PdfRef) {
      checkAbsent(this.body, this.reading.chain, this.target(stored), this.budget);
    }
    return value;
  }

  private readBy(chain: XrefChain, password: string): void {
    // Deriving the key is costly, and the key does not depend on which cross-references are used.
    const security = (this.reading as Reading | undefined)?.security;
    this.reading = { chain, objects: new Map(), objectStreams: new Map() };
    this.reading.security = security ?? this.unlock(chain, password);
  }

  private opensBy(chain: XrefChain, password: string): boolean {
    this.readBy(chain, password);
    const root = chain[0].trailer.get('Root');
    const catalog = this.resolve(root);
    if (!(catalog instanceof Map) || this.get(catalog, 'Pages') === null) return false;
    // We look up an object stream's members by object number, but PDFium does so by index.
    return [root, catalog.get('Pages')].every((ref) => {
      if (!(ref instanceof PdfRef)) return true;
      const entry = findEntry(chain, ref.number, this.budget);
      if (entry?.kind !== 'compressed') return true;
      return this.objectStream(entry.container).numbers[entry.index] === ref.number;
    });
  }

  /** Values read here are not decrypted, which is correct: none of them is encrypted. */
  private unlock(chain: XrefChain, password: string): SecurityHandler | undefined {
    const dict = this.dict(chain[0].trailer, 'Encrypt');
    if (dict) {
      const id = this.permanentId() ?? Buffer.alloc(0);
      return new SecurityHandler(dict, id, password, this.resolve, this.budget);
    }
    if (chain.some(({ trailer }) => (trailer.get('Encrypt') ?? null) !== null)) {
      throw damaged('it was encrypted, and its last revision does not say how');
    }
    return undefined;
  }

  private read(ref: PdfRef): PdfValue {
    const key = ref.toString();
    const { objects } = this.reading;
    let value = objects.get(key);
    if (value === undefined) {
      checkLimit('objectsRead', objects.size + 1);
      checkLimit('nesting', this.depth + 1);
      this.depth++;
      try {
        value = this.load(ref);
      } finally {
        this.depth--;
      }
      objects.set(key, value);
    }
    return value;
  }

  private load(ref: PdfRef): PdfValue {
    const { number, generation } = ref;
    const { chain, security } = this.reading;
    const entry = findEntry(chain, number, this.budget);
    if (entry?.kind === 'compressed' && generation === 0) {
      return this.objectStream(entry.container).read(number);
    }
    if (entry?.kind !== 'plain' || entry.generation !== generation) return null;
    const { object, scanner } = startAt(this.body, entry.offset, this.budget) ?? {};
    if (!scanner || object?.number !== number || object.generation !== generation) {
      throw damaged(`object ${number} is not where the cross-references say`);
    }
    const value = readObjectBody(scanner, this.resolve);
    return security ? security.convert('decrypt', ref, value) : value;
  }

  private objectStream(number: number): ObjectStream {
    const { objectStreams } = this.reading;
    const objects = objectStreams.get(number) ?? this.openObjectStream(number, this.budget);
    objectStreams.set(number, objects);
    return objects;
  }

  private openObjectStream(number: number, budget: Budget): ObjectStream {
    const stream = this.read(new PdfRef(number, 0));
    if (!(stream instanceof PdfStream)) throw damaged(`object stream ${number} is missing`);
    return new ObjectStream(stream, this.resolve, budget);
  }
}
