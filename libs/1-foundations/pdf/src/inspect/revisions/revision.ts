import type { Budget } from '../../budget.js';
import { SecurityHandler } from '../../encryption/security-handler.js';
import { checkLimit } from '../../limits.js';
import { damaged, orDamage, PdfRejected } from '../../pdf-rejected.js';
import { ObjectStream } from '../../streams/object-stream.js';
import { readObjectBody } from '../../syntax/read-object.js';
import {
  isCount,
  PdfRef,
  PdfStream,
  PdfString,
  type PdfDict,
  type PdfValue,
  type Resolve,
} from '../../syntax/values.js';
import { startNear, type Start } from '../../xref/find-start.js';
import type { XrefEntry, XrefSection } from '../../xref/section.js';
import type { ObjectStore, Version } from './object-store.js';

/** The document as it was when the file ended with `bytes`. A damaged object reads as null. */
export class Revision {
  readonly trailer: PdfDict;
  readonly budget: Budget;
  /** The error from the first damaged object that was read. */
  damage: PdfRejected | undefined;
  private depth = 0;

  constructor(
    readonly store: ObjectStore,
    /** The file from its header to the end of this revision. */
    readonly bytes: Buffer,
    /** The sections that this revision adds to the store, newest first. */
    readonly sections: readonly [XrefSection, ...XrefSection[]],
    password: string,
  ) {
    this.budget = store.budget;
    this.trailer = sections[0].trailer;
    for (const section of sections.toReversed()) store.add(section, bytes);
    store.security ??= this.unlock(password);
  }

  get catalog(): PdfDict | undefined {
    return this.dict(this.trailer, 'Root');
  }

  readonly resolve: Resolve = (value = null) =>
    value instanceof PdfRef ? this.follow(value).value : value;

  /** Follows a chain of references to the object that holds the value. */
  follow(ref: PdfRef, hops = 0): { number: number; value: PdfValue } {
    checkLimit('nesting', hops);
    const value = this.read(ref);
    return value instanceof PdfRef ? this.follow(value, hops + 1) : { number: ref.number, value };
  }

  get(owner: PdfDict | undefined, key: string): PdfValue {
    return this.resolve(owner?.get(key));
  }

  /** Some readers take a stream's dictionary where they expect a plain one. */
  dictIn(value: PdfValue | undefined): PdfDict | undefined {
    const found = this.resolve(value);
    return found instanceof PdfStream ? found.dict : found instanceof Map ? found : undefined;
  }

  dict(owner: PdfDict | undefined, key: string): PdfDict | undefined {
    return this.dictIn(owner?.get(key));
  }

  array(owner: PdfDict | undefined, key: string): readonly PdfValue[] {
    const value = this.get(owner, key);
    if (!Array.isArray(value)) return [];
    this.budget.spend('steps', value.length);
    return value;
  }

  entry(number: number): XrefEntry | undefined {
    return this.store.find(number, this.bytes.length)?.entry;
  }

  /** The reference that finds this object, if it is in use. */
  refTo(number: number): PdfRef | undefined {
    const entry = this.entry(number);
    if (!entry || entry.kind === 'free') return undefined;
    return new PdfRef(number, entry.kind === 'plain' ? entry.generation : 0);
  }

  /**
   * With `keep` false the value is not cached, so that walking the whole document does not hold it
   * all in memory.
   */
  read(ref: PdfRef, keep = true): PdfValue {
    checkLimit('nesting', ++this.depth);
    const value = orDamage(() => this.load(ref, keep));
    this.depth--;
    if (!(value instanceof PdfRejected)) return value;
    this.budget.spend('values', 20);
    this.damage ??= value;
    return null;
  }

  /** Where an object outside object streams begins. */
  locate(number: number): Start | undefined {
    const { entry, bytes } = this.store.find(number, this.bytes.length) ?? {};
    if (entry?.kind !== 'plain' || !bytes) return undefined;
    const isWanted = ({ object }: Start): boolean =>
      object?.number === number && object.generation === entry.generation;
    return startNear(bytes, entry.offset - this.store.skew, this.budget, isWanted);
  }

  /** The object stream of this number, if one was ever opened. */
  openedContainer(number: number): ObjectStream | undefined {
    const value = this.store.find(number, this.bytes.length)?.value;
    return value instanceof PdfStream ? this.store.containers.get(value)?.objects : undefined;
  }

  private load(ref: PdfRef, keep: boolean): PdfValue {
    const version = this.store.find(ref.number, this.bytes.length);
    const entry = version?.entry;
    if (entry?.kind === 'compressed' && ref.generation === 0) {
      return this.loadCompressed(ref.number, entry.container, keep);
    }
    if (!version || entry?.kind !== 'plain' || entry.generation !== ref.generation) return null;
    const value = version.value ?? this.loadPlain(ref, version);
    if (keep) version.value = value;
    return value;
  }

  private loadPlain(ref: PdfRef, { bytes }: Version): PdfValue {
    const { scanner } = this.locate(ref.number) ?? {};
    if (!scanner) throw damaged(`object ${ref.number} is not where the cross-references say`);
    const value = readObjectBody(scanner, this.resolve);
    const length = value instanceof PdfStream ? this.get(value.dict, 'Length') : null;
    // Anything appended later would become part of the stream.
    if (isCount(length) && scanner.position + length > bytes.length) {
      throw damaged(`stream ${ref.number} reaches past the end of its revision`);
    }
    const settings = this.trailer.get('Encrypt');
    if (settings instanceof PdfRef && settings.number === ref.number) return value;
    return this.store.security ? this.store.security.convert('decrypt', ref, value) : value;
  }

  private loadCompressed(number: number, containerNumber: number, keep: boolean): PdfValue {
    const stream = this.read(new PdfRef(containerNumber, 0));
    if (!(stream instanceof PdfStream))
      throw damaged(`object stream ${containerNumber} is missing`);
    const container = this.store.containers.get(stream) ?? {
      objects: new ObjectStream(stream, this.resolve, this.budget),
      read: new Map<number, PdfValue>(),
    };
    this.store.containers.set(stream, container);
    const value = container.read.get(number) ?? container.objects.read(number);
    if (keep) container.read.set(number, value);
    return value;
  }

  private unlock(password: string): SecurityHandler | undefined {
    const settings = this.dict(this.trailer, 'Encrypt');
    if (!settings) return undefined;
    const id = this.resolve(this.array(this.trailer, 'ID')[0]);
    const idBytes = id instanceof PdfString ? id.bytes : Buffer.alloc(0);
    return new SecurityHandler(settings, idBytes, password, this.resolve, this.budget);
  }
}
