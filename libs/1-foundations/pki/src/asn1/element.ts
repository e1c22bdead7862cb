import { LRUCache } from 'lru-cache';
import asn1 from 'node-forge/lib/asn1.js';
import {
  contentOf,
  END_OF_CONTENTS_BYTES,
  endOfValue,
  firstValue,
  headerAt,
  isConstructed,
} from './ber.js';
import { faultOf } from './check-failed.js';
import { der, Tag } from './der.js';

const MAX_OID_BYTES = 64;
/** By their encoded content. The same few dozen come again and again. */
const oids = new LRUCache<string, string>({ max: 1000, memoMethod: (it) => asn1.derToOid(it) });

/**
 * One value of a BER structure. Each accessor throws if the value has another shape. Use it for
 * signed bytes and for a file's outer structure. PKI.js reads the typed X.509 and RFC 3161 parts.
 */
export class Element {
  private members: Element[] | undefined;
  private view: Buffer | undefined;

  /** Most values are only passed on the way to others, so they get no buffer of their own. */
  private constructor(
    private readonly source: Buffer,
    private readonly start: number,
    private readonly end: number,
  ) {}

  static parse(bytes: Buffer, { allowTrailingBytes = false } = {}): Element {
    let value: Buffer;
    try {
      value = firstValue(bytes);
    } catch (cause) {
      throw new Error(`An ASN.1 value cannot be read: ${faultOf(cause)}.`, { cause });
    }
    if (!allowTrailingBytes && value.length < bytes.length) {
      throw new Error('Bytes follow an ASN.1 value.');
    }
    // A copy, since the parts that are handed out may outlive the caller's buffer.
    return new Element(Buffer.from(value), 0, value.length);
  }

  /** The value as it was read, with its header. */
  get encoded(): Buffer {
    return (this.view ??= this.source.subarray(this.start, this.end));
  }

  get tag(): number {
    return this.source[this.start]!;
  }

  get children(): Element[] {
    if (!isConstructed(this.tag)) throw new Error('An ASN.1 value has no members.');
    return (this.members ??= this.readMembers());
  }

  at(index: number): Element {
    const member = this.children.at(index);
    if (!member) throw new Error('An ASN.1 structure lacks a member.');
    return member;
  }

  /** The first member with this tag, which is how an optional one is found. */
  find(tag: number): Element | undefined {
    return this.children.find((member) => member.tag === tag);
  }

  /** The content, joined where BER has split it into chunks. */
  get bytes(): Buffer {
    return isConstructed(this.tag)
      ? Buffer.concat(this.children.map((chunk) => chunk.bytes))
      : contentOf(this.encoded);
  }

  get oid(): string {
    this.expect(Tag.oid);
    const { start } = headerAt(this.source, this.start);
    if (this.end - start > MAX_OID_BYTES) throw new Error('An object identifier is too long.');
    return oids.memo(this.source.toString('latin1', start, this.end));
  }

  /** A non-negative INTEGER, which loses precision past 2^53. */
  get count(): number {
    return Number(`0x${this.bytesOf(Tag.integer).toString('hex')}`);
  }

  /** The content of a BIT STRING of whole bytes. */
  get bits(): Buffer {
    return this.bytesOf(Tag.bitString).subarray(1);
  }

  get date(): Date {
    const date =
      this.tag === Tag.utcTime
        ? asn1.utcTimeToDate(this.bytes.toString('latin1'))
        : asn1.generalizedTimeToDate(this.bytesOf(Tag.generalizedTime).toString('latin1'));
    if (Number.isNaN(date.getTime())) throw new Error('An ASN.1 time is malformed.');
    return date;
  }

  /**
   * The original bytes of a SEQUENCE, which are what a signature covers. `der` encodes it again.
   */
  get received(): Buffer {
    if (this.tag !== Tag.sequence) throw new Error('An ASN.1 value is not a sequence.');
    return this.encoded;
  }

  /** Encodes the value with definite, shortest lengths. The members of a SET keep their order. */
  get der(): Buffer {
    if (isConstructed(this.tag))
      return der(this.tag, Buffer.concat(this.children.map((it) => it.der)));
    const { tag, bytes } = this;
    return der(tag, tag === Tag.integer && isPadded(bytes) ? bytes.subarray(1) : bytes);
  }

  /** Whether both are the same value, however they are encoded. */
  equals(other: Element): boolean {
    return this.encoded.equals(other.encoded) || this.der.equals(other.der);
  }

  private bytesOf(tag: number): Buffer {
    this.expect(tag);
    return this.bytes;
  }

  private expect(tag: number): void {
    if (this.tag !== tag) throw new Error('An ASN.1 value has an unexpected type.');
  }

  /** `parse` has checked that they fill this value exactly. */
  private readMembers(): Element[] {
    const { source } = this;
    const { start, end = this.end - END_OF_CONTENTS_BYTES } = headerAt(source, this.start);
    const members: Element[] = [];
    for (let offset = start; offset < end;) {
      const next = endOfValue(source, offset);
      members.push(new Element(source, offset, next));
      offset = next;
    }
    return members;
  }
}

/** Whether an INTEGER starts with a byte that only repeats its sign. Some serial numbers do. */
function isPadded([first, second]: Buffer): boolean {
  return second !== undefined && first === (second & 0x80 ? 0xff : 0);
}
