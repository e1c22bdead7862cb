import type { KeyObject } from 'node:crypto';
import { der, oid, sequence, Tag } from '../asn1/der.js';
import { Oid } from '../asn1/oids.js';

const SHA256 = sequence(oid(Oid.sha256), der(Tag.null));

/** What RSASSA-PKCS1-v1_5 pads and signs (RFC 8017, 9.2). */
export function digestInfo(digest: Buffer): Buffer {
  return sequence(SHA256, der(Tag.octetString, digest));
}

export function modulusBytes(key: KeyObject): number {
  return Math.ceil((key.asymmetricKeyDetails?.modulusLength ?? 0) / 8);
}
