import { createHash } from 'node:crypto';
import { der, oid, sequence, setOf, Tag, time } from '../asn1/der.js';
import { Oid } from '../asn1/oids.js';

const CONTENT_TYPE = oid(Oid.contentType);
const MESSAGE_DIGEST = oid(Oid.messageDigest);
const SIGNING_TIME = oid(Oid.signingTime);

/** Names the certificate by its SHA-256 hash: the default algorithm, which DER leaves out. */
export function signingCertificateAttribute(certificate: Buffer): Buffer {
  const id = sequence(der(Tag.octetString, createHash('sha256').update(certificate).digest()));
  return attribute(oid(Oid.signingCertificateV2), sequence(sequence(id)));
}

/** The attributes as the SET that is signed (RFC 5652, 5.4). */
export function signedAttributes(
  contentType: Buffer,
  signingCertificate: Buffer,
  contentDigest: Buffer,
  signingTime?: Date,
): Buffer {
  return setOf([
    attribute(CONTENT_TYPE, contentType),
    ...(signingTime ? [attribute(SIGNING_TIME, time(signingTime))] : []),
    attribute(MESSAGE_DIGEST, der(Tag.octetString, contentDigest)),
    signingCertificate,
  ]);
}

export function attribute(type: Buffer, value: Buffer): Buffer {
  return sequence(type, der(Tag.set, value));
}
