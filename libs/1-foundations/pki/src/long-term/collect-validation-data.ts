import { X509Certificate } from 'node:crypto';
import { AsnConvert } from '@peculiar/asn1-schema';
import { TSTInfo } from '@peculiar/asn1-tsp';
import { Oid } from '../asn1/oids.js';
import { readSignedData } from '../cms/read-signed-data.js';
import { Collection } from './collection.js';
import type { ValidationData, ValidationSources } from './validation-data.js';

/**
 * Gathers, for each chain up to its root, the certificates and a checked OCSP answer or else CRL.
 * Throws `CertificateRevoked` or `LongTermImpossible`, which are final, or
 * `ValidationDataUnobtainable`.
 *
 * @param subject Chains, leaf first; or a CMS, which stands for its signer's chain and those of its
 *   signature timestamps. A timestamp token is such a CMS.
 * @param known Is used before any source is asked, and appears in the result only where it served.
 * @param anew Takes no revocation answer that was asked for before this call. It is the default for
 *   a CMS, since an answer from before its timestamp can miss a revocation that precedes it.
 */
export async function collectValidationData(
  subject: Buffer | readonly (readonly Buffer[])[],
  sources: ValidationSources,
  known: Partial<ValidationData> = {},
  { anew = Buffer.isBuffer(subject) }: { anew?: boolean } = {},
): Promise<ValidationData> {
  const askedSince = anew ? new Date() : undefined;
  const parse = (der: Buffer): X509Certificate => new X509Certificate(der);
  const { chains, stampedAt } = Buffer.isBuffer(subject)
    ? contentsOf(subject)
    : { chains: subject.map((chain) => chain.map(parse)), stampedAt: undefined };
  const pool = [...chains.flat(), ...(known.certificates ?? []).map(parse)];
  const collection = new Collection(sources, pool, known, { askedSince, stampedAt });
  for (const [leaf] of chains) if (leaf) await collection.addChainOf(leaf);
  return collection.data;
}

/** `stampedAt` is what the last timestamp states. */
function contentsOf(cms: Buffer): { chains: X509Certificate[][]; stampedAt?: Date } {
  const signature = readSignedData(cms);
  const tokens = signature.unsignedAttribute(Oid.signatureTimestamp);
  const all = [signature, ...tokens.map(({ received }) => readSignedData(received))];
  const chains = all.map(({ signer, certificates }) => {
    if (!signer) throw new RangeError("A CMS lacks its signer's certificate.");
    return [signer, ...certificates.filter((other) => other !== signer)];
  });
  const stamp = all.findLast(({ contentType }) => contentType === Oid.tstInfo)?.content;
  return { chains, stampedAt: stamp && AsnConvert.parse(stamp, TSTInfo).genTime };
}
