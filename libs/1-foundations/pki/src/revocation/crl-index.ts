import { createHash, type X509Certificate } from 'node:crypto';
import { membersOf } from '../asn1/ber.js';
import { CheckFailed } from '../asn1/check-failed.js';
import { der, sequence, Tag } from '../asn1/der.js';
import { Element } from '../asn1/element.js';
import { isSignedBy } from '../certificates/algorithms.js';
import { certificateFields } from '../certificates/certificate-fields.js';
import { parseCertificate, remembered, sameAnswer } from '../certificates/parsed-once.js';
import { type EntryIndex, findEntry, indexEntries } from './crl-entries.js';

/** The limit for all of a CRL except its list of entries. */
const MAX_PART_BYTES = 16_384;
/** A CRL above this takes too long to check for an event loop. */
export const LARGE_CRL_BYTES = 2 ** 18;

/** The result of the slow part of reading a CRL. It is plain data, so a thread can build it. */
export interface CrlIndex {
  /** The `keyIdOf` the key that has signed the CRL. */
  signer: string;
  entries: EntryIndex;
}

/** Views of the encoded members of a CRL (RFC 5280). */
export type CrlParts = Record<'data' | 'entries', Buffer> &
  Partial<
    Record<'name' | 'thisUpdate' | 'nextUpdate' | 'extensions' | 'algorithm' | 'value', Buffer>
  >;

const indexes = new WeakMap<Buffer, CrlIndex>();

export const keyIdOf = remembered(({ publicKey }: X509Certificate) =>
  createHash('sha256')
    .update(publicKey.export({ type: 'spki', format: 'der' }))
    .digest('base64'),
);

export function crlParts(crl: Buffer): CrlParts {
  const [data = Buffer.alloc(0), algorithm, value] = membersOf(crl);
  const [a, b, c, d, e, f, g] = membersOf(data);
  const [, name, thisUpdate, ...optional] =
    a?.[0] === Tag.integer ? [b, c, d, e, f, g] : [a, b, c, d, e];
  const tagged = (...tags: number[]): Buffer | undefined =>
    optional.find((member) => member && tags.includes(member.readUInt8()));
  const nextUpdate = tagged(Tag.utcTime, Tag.generalizedTime);
  const entries = tagged(Tag.sequence) ?? sequence();
  const extensions = tagged(Tag.context0);
  return { data, algorithm, value, name, thisUpdate, nextUpdate, entries, extensions };
}

export function parsePart(part: Buffer | undefined): Element {
  if (!part || part.length > MAX_PART_BYTES) throw new CheckFailed('it is malformed');
  return Element.parse(part);
}

/** Checks the signature and indexes the entries: once for a buffer, or for a small CRL's copies. */
export function indexCrl(crl: Buffer, issuer: X509Certificate): CrlIndex {
  const signer = keyIdOf(issuer);
  const known = indexes.get(crl);
  if (known?.signer === signer) return known;
  const isLarge = crl.length > LARGE_CRL_BYTES;
  if (known && isLarge) throw forged();
  const same = isLarge ? crl : sameAnswer(crl);
  const shared = indexes.get(same);
  const index = shared?.signer === signer ? shared : checkAndIndex(crl, issuer);
  indexes.set(same, index).set(crl, index);
  return index;
}

function checkAndIndex(crl: Buffer, issuer: X509Certificate): CrlIndex {
  const { data, algorithm, value, entries } = crlParts(crl);
  const signed = { data, algorithm: parsePart(algorithm), value: parsePart(value).bits };
  if (!isSignedBy(signed, issuer.publicKey)) throw forged();
  return { signer: keyIdOf(issuer), entries: indexEntries(entries) };
}

function forged(): CheckFailed {
  return new CheckFailed('its signature does not verify');
}

/** Takes over what `indexCrl` or `excerptOfCrl` gave for these bytes in another thread. */
export function adoptCrlIndex(crl: Buffer, index: CrlIndex): void {
  indexes.set(crl, index);
}

/** The certificate's entry, if the CRL has one. */
export function entryOf(crl: Buffer, index: CrlIndex, certificate: Buffer): Buffer | undefined {
  const serial = der(Tag.integer, certificateFields(certificate).serialNumber.bytes);
  return findEntry(index.entries, crlParts(crl).entries, serial);
}

/**
 * The CRL without the entries of other certificates, which is small enough to pass to a thread.
 * Its signature no longer verifies, so it can be read only with its index.
 */
export function excerptOfCrl(
  crl: Buffer,
  { certificate, issuer }: Record<'certificate' | 'issuer', Buffer>,
): { crl: Buffer; index: CrlIndex } {
  const index = indexCrl(crl, parseCertificate(issuer));
  const entry = entryOf(crl, index, certificate);
  const entries = entry ? sequence(parsePart(entry).received) : sequence();
  const { algorithm, value, name, thisUpdate, nextUpdate, extensions } = crlParts(crl);
  const copied = (...parts: (Buffer | undefined)[]): Buffer[] =>
    parts.flatMap((part) => (part ? [parsePart(part).der] : []));
  const head = [parsePart(algorithm).received, parsePart(name).received];
  const data = sequence(...head, ...copied(thisUpdate, nextUpdate), entries, ...copied(extensions));
  return {
    crl: sequence(data, ...copied(algorithm, value)),
    index: { signer: index.signer, entries: indexEntries(entries) },
  };
}
