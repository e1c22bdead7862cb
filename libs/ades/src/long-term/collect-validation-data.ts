import { X509Certificate } from 'node:crypto';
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
 */
export async function collectValidationData(
  subject: Buffer | readonly (readonly Buffer[])[],
  sources: ValidationSources,
  known: Partial<ValidationData> = {},
): Promise<ValidationData> {
  const parse = (der: Buffer): X509Certificate => new X509Certificate(der);
  const chains = Buffer.isBuffer(subject) ? chainsOf(subject) : subject.map((it) => it.map(parse));
  const pool = [...chains.flat(), ...(known.certificates ?? []).map(parse)];
  const collection = new Collection(sources, pool, known);
  for (const [leaf] of chains) if (leaf) await collection.addChainOf(leaf);
  return collection.data;
}

function chainsOf(cms: Buffer): X509Certificate[][] {
  const signature = readSignedData(cms);
  const tokens = signature.unsignedAttribute(Oid.signatureTimestamp);
  return [signature, ...tokens.map(({ received }) => readSignedData(received))].map(
    ({ signer, certificates }) => {
      if (!signer) throw new RangeError("A CMS lacks its signer's certificate.");
      return [signer, ...certificates.filter((other) => other !== signer)];
    },
  );
}
