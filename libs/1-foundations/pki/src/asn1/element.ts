import asn1 from 'node-forge/lib/asn1.js';
import { contentOf, firstValue, isConstructed, membersOf } from './ber.js';
import { faultOf } from './check-failed.js';
import { der, Tag } from './der.js';

const MAX_OID_BYTES = 64;

/**
 * One value of a BER structure. Each accessor throws if the value has another shape. Use it for
 * signed bytes and for a file's outer structure. PKI.js reads the typed X.509 and RFC 3161 parts.
 */
export class Element {
  private members: Element[] | undefined;

  /** @param encoded The value as it was read, with its header. */
  private constructor(readonly encoded: Buffer) {}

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
    return new Element(Buffer.from(value));
  }

  get tag(): number {
    return this.encoded.readUInt8();
  }

  get children(): Element[] {
    if (!isConstructed(this.tag)) throw new Error('An ASN.1 value has no members.');
    return (this.members ??= Array.from(membersOf(this.encoded), (it) => new Element(it)));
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
    const content = this.bytesOf(Tag.oid);
    if (content.length > MAX_OID_BYTES) throw new Error('An object identifier is too long.');
    return asn1.derToOid(content.toString('latin1'));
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

  private bytesOf(tag: number): Buffer {
    if (this.tag !== tag) throw new Error('An ASN.1 value has an unexpected type.');
    return this.bytes;
  }
}

/** Whether an INTEGER starts with a byte that only repeats its sign. Some serial numbers do. */
function isPadded([first, second]: Buffer): boolean {
  return second !== undefined && first === (second & 0x80 ? 0xff : 0);
}
