import type { X509Certificate } from 'node:crypto';
import { hashWeakness, publicKeyOf, UnsupportedAlgorithm, verifyValue } from '#pki';
import { DSIG, isCovered, readSignature, SignatureFault, subtreeOf, type XmlDocument } from '#xml';
import { ListRefused } from '../trusted-list.js';
import { readable } from './elements.js';

const MAX_CANDIDATES = 16;

/** Returns the certificate whose key signed the whole list. Throws `ListRefused` if none did. */
export function signerOf(document: XmlDocument): X509Certificate {
  try {
    return checkSignature(document);
  } catch (error) {
    const isFault = error instanceof SignatureFault || error instanceof UnsupportedAlgorithm;
    throw isFault ? broken(error.message) : error;
  }
}

function checkSignature({ root }: XmlDocument): X509Certificate {
  const element = root.optional('Signature', DSIG);
  if (!element) throw broken('there is none');
  const { references, faults, certificates, method, signedBytes, value } = readSignature(element);
  if (faults[0]) throw faults[0];
  if (!references.every(({ fits }) => fits)) throw broken('the list was changed after signing');
  if ([method, ...references].some(({ hash }) => hashWeakness(hash).length > 0)) {
    throw broken('it uses a weak hash');
  }
  // Nothing is read from within the signature, so it alone may be left out.
  const covered = references.flatMap((reference) => reference.covered ?? []);
  if (!isCovered(root, [...covered, subtreeOf(element)])) {
    throw broken('it does not cover the whole list');
  }
  // The key's strength is for whoever names the signer to judge. One EU pivot has RSA of 1024 bits.
  const signer = readable(certificates.slice(0, MAX_CANDIDATES)).find((certificate) =>
    verifyValue(method, publicKeyOf(certificate), signedBytes, value),
  );
  if (!signer) throw broken('it encloses no certificate that fits its value');
  return signer;
}

function broken(cause: string): ListRefused {
  return new ListRefused('signature-broken', `The list's signature is refused: ${cause}.`);
}
