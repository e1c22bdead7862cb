import forge from 'node-forge';
import { Tag } from './der.js';

const { asn1 } = forge;
const CONSTRUCTED = 0x20;
const MAX_OID_BYTES = 64;

// The published types lack the options argument.
const fromDer = asn1.fromDer as unknown as (bytes: string, options: object) => forge.asn1.Asn1;

/** One value of a BER structure. Each accessor throws if the value has another shape. */
export class Element {
  private constructor(private readonly node: forge.asn1.Asn1) {}

  static parse(bytes: Buffer, { allowTrailingBytes = false } = {}): Element {
    const options = { parseAllBytes: !allowTrailingBytes, decodeBitStrings: false };
    return new Element(fromDer(bytes.toString('latin1'), options));
  }

  get tag(): number {
    return this.node.tagClass | (this.node.constructed ? CONSTRUCTED : 0) | this.node.type;
  }

  get children(): Element[] {
    return this.members.map((member) => new Element(member));
  }

  at(index: number): Element {
    const member = this.members.at(index);
    if (!member) throw new Error('An ASN.1 structure lacks a member.');
    return new Element(member);
  }

  /** The first member with this tag, which is how an optional one is found. */
  find(tag: number): Element | undefined {
    return this.children.find((member) => member.tag === tag);
  }

  /** The content, joined where BER has split it into chunks. */
  get bytes(): Buffer {
    return typeof this.node.value === 'string'
      ? Buffer.from(this.node.value, 'latin1')
      : Buffer.concat(this.children.map((chunk) => chunk.bytes));
  }

  get oid(): string {
    const content = this.contentOf(Tag.oid);
    if (content.length > MAX_OID_BYTES) throw new Error('An object identifier is too long.');
    return asn1.derToOid(content.toString('latin1'));
  }

  /** A non-negative INTEGER, which loses precision past 2^53. */
  get count(): number {
    return Number(`0x${this.contentOf(Tag.integer).toString('hex')}`);
  }

  /** The content of a BIT STRING of whole bytes. */
  get bits(): Buffer {
    return this.contentOf(Tag.bitString).subarray(1);
  }

  get date(): Date {
    const date =
      this.tag === Tag.utcTime
        ? asn1.utcTimeToDate(this.bytes.toString('latin1'))
        : asn1.generalizedTimeToDate(this.contentOf(Tag.generalizedTime).toString('latin1'));
    if (Number.isNaN(date.getTime())) throw new Error('An ASN.1 time is malformed.');
    return date;
  }

  /** A SEQUENCE exactly as it came, which is what a signature covers. `der` encodes it anew. */
  get received(): Buffer {
    const { receivedBytes } = this.node as { receivedBytes?: string };
    if (receivedBytes === undefined) throw new Error('An ASN.1 value is not a sequence.');
    return Buffer.from(receivedBytes, 'latin1');
  }

  get der(): Buffer {
    return Buffer.from(asn1.toDer(this.node).getBytes(), 'latin1');
  }

  private get members(): forge.asn1.Asn1[] {
    if (typeof this.node.value === 'string') throw new Error('An ASN.1 value has no members.');
    return this.node.value;
  }

  private contentOf(tag: number): Buffer {
    if (this.tag !== tag) throw new Error('An ASN.1 value has an unexpected type.');
    return this.bytes;
  }
}
