import { Budget, type BudgetSize } from './budget.js';
import { UNRESTRICTED, type Permissions } from './encryption/access.js';
import { SecurityHandler } from './encryption/security-handler.js';
import { checkLimit } from './limits.js';
import { damaged } from './pdf-rejected.js';
import { ObjectStream } from './streams/object-stream.js';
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
import { startNear, type Start } from './xref/find-start.js';
import { readXrefChain } from './xref/read-chain.js';
import type { XrefEntry, XrefSection } from './xref/section.js';

export interface OpenOptions {
  /** The user's or the owner's. A file that needs none ignores it. */
  password?: string;
  /** With `quick`, the constructor and any later read or update may throw `BudgetExceeded`. */
  budget?: BudgetSize;
}

/** What it takes to read values, in a document or in one revision of it. */
export type ValueReader = Pick<PdfDocument, 'budget' | 'resolve' | 'get' | 'dict' | 'array'>;

/**
 * A PDF whose objects are read, and decrypted, when asked for. The values that it answers must not
 * be changed.
 */
export class PdfDocument {
  /** The file from its header on, which is where cross-reference offsets count from. */
  readonly body: Buffer;
  /** The newest first. */
  readonly sections: readonly [XrefSection, ...XrefSection[]];
  readonly trailer: PdfDict;
  readonly catalog: PdfDict;
  readonly budget: Budget;
  /** Only in an encrypted document. */
  readonly security: SecurityHandler | undefined;
  readonly permissions: Permissions;
  private readonly skew: number;
  private readonly objects = new Map<string, PdfValue>();
  private readonly objectStreams = new Map<number, ObjectStream>();
  /** Objects being read, each needed by the one before. A cycle runs into the limit on it. */
  private depth = 0;
  private misplaced = false;

  constructor(
    readonly file: Buffer,
    { password = '', budget }: OpenOptions = {},
  ) {
    this.budget = new Budget(budget);
    ({ body: this.body, skew: this.skew } = findHeader(file, this.budget));
    this.sections = readXrefChain(this.body, this.skew, this.budget);
    this.trailer = this.sections[0].trailer;
    this.security = this.unlock(password);
    this.permissions = this.security?.permissions ?? UNRESTRICTED;
    const catalog = this.dict(this.trailer, 'Root');
    if (!catalog) throw damaged('it has no catalog');
    this.catalog = catalog;
  }

  readonly resolve: Resolve = (value) =>
    value instanceof PdfRef ? this.read(this.target(value)) : (value ?? null);

  /** The object that holds the value, past any objects that hold only another reference. */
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
    const value = this.get(owner, key);
    if (value !== null && !(value instanceof Map)) throw damaged(`/${key} is not a dictionary`);
    return value ?? undefined;
  }

  /** An entry that must be an array, if it is there. */
  array(owner: PdfDict | undefined, key: string): readonly PdfValue[] {
    const value = this.get(owner, key) ?? [];
    if (!Array.isArray(value)) throw damaged(`/${key} is not an array`);
    // Many owners can share one long array, and the caller walks it for each.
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
    this.objects.forEach(visit);
    return numbers;
  }

  /** The first part of the trailer's /ID, which names the document through all its revisions. */
  permanentId(): Buffer | undefined {
    const ids = this.get(this.trailer, 'ID');
    const first = Array.isArray(ids) ? this.resolve(ids[0]) : null;
    return first instanceof PdfString ? first.bytes : undefined;
  }

  /** Whether an object read so far was not quite where the cross-references say. */
  get hasMisplacedObjects(): boolean {
    return this.misplaced;
  }

  /** The object's header, at its listed offset or within a few bytes of it. */
  findObject({ number, generation }: PdfRef, listedOffset: number): Start | undefined {
    const isWanted = ({ object }: Start): boolean =>
      object?.number === number && object.generation === generation;
    const start = startNear(this.body, listedOffset - this.skew, this.budget, isWanted);
    return start && this.skew > 0 ? { ...start, shifted: true } : start;
  }

  /** What this reads stays as it is written, which is right: none of it is encrypted. */
  private unlock(password: string): SecurityHandler | undefined {
    const dict = this.dict(this.trailer, 'Encrypt');
    if (dict) {
      const id = this.permanentId() ?? Buffer.alloc(0);
      return new SecurityHandler(dict, id, password, this.resolve, this.budget);
    }
    if (this.sections.some(({ trailer }) => (trailer.get('Encrypt') ?? null) !== null)) {
      throw damaged('it was encrypted, and its last revision does not say how');
    }
    return undefined;
  }

  private read(ref: PdfRef): PdfValue {
    const key = ref.toString();
    let value = this.objects.get(key);
    if (value === undefined) {
      checkLimit('objectsRead', this.objects.size + 1);
      checkLimit('nesting', this.depth + 1);
      this.depth++;
      try {
        value = this.load(ref);
      } finally {
        this.depth--;
      }
      this.objects.set(key, value);
    }
    return value;
  }

  private load(ref: PdfRef): PdfValue {
    const { number, generation } = ref;
    const entry = this.findEntry(number);
    if (entry?.kind === 'compressed' && generation === 0) {
      return this.objectStream(entry.container).read(number);
    }
    if (entry?.kind !== 'plain' || entry.generation !== generation) return null;
    const start = this.findObject(ref, entry.offset);
    if (!start) throw damaged(`object ${number} is not where the cross-references say`);
    this.misplaced ||= start.shifted;
    const value = readObjectBody(start.scanner, this.resolve);
    return this.security ? this.security.convert('decrypt', ref, value) : value;
  }

  private findEntry(number: number): XrefEntry | undefined {
    for (const section of this.sections) {
      this.budget.spend('steps');
      const entry = section.find(number);
      if (entry) return entry;
    }
    return undefined;
  }

  private objectStream(number: number): ObjectStream {
    let objects = this.objectStreams.get(number);
    if (!objects) {
      const stream = this.read(new PdfRef(number, 0));
      if (!(stream instanceof PdfStream)) throw damaged(`object stream ${number} is missing`);
      objects = new ObjectStream(stream, this.resolve, this.budget);
      this.objectStreams.set(number, objects);
    }
    return objects;
  }
}
