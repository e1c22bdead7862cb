import { X509Certificate } from 'node:crypto';
import { CredentialRejected } from '#errors';
import { algorithmsOfKey, RSA_SCHEMES, type SigningAlgorithm, signingAlgorithms } from '#pki';
import type { KeyDescription } from '#signers';

const ANY_RSA = signingAlgorithms(RSA_SCHEMES);

/** What both the signer and the certificate allow. */
export function algorithmsToStore({
  certificates: [leaf],
  algorithms,
}: KeyDescription): SigningAlgorithm[] {
  if (!leaf) return algorithms ?? [];
  const ofKey = algorithmsOfKey(new X509Certificate(leaf).publicKey);
  const usable = ofKey.filter((it) => algorithms?.includes(it) ?? true);
  if (usable.length > 0) return usable;
  const message = `The certificate allows ${ofKey.join(', ')}, and the signer offers none of them for this key.`;
  throw new CredentialRejected('unsupported-key', message);
}

/** A credential from 0.1.0 has no record, and is taken to do all that its key's type allows. */
export function algorithmsOf(
  row: {
    algorithms: string[];
    certificates: Uint8Array[];
  },
  narrow?: Narrowing,
): SigningAlgorithm[] {
  const {
    algorithms,
    certificates: [leaf],
  } = row;
  if (narrow && leaf) return narrow(algorithmsOf(row), Buffer.from(leaf));
  if (algorithms.length > 0) return algorithms as SigningAlgorithm[];
  return leaf ? algorithmsOfKey(new X509Certificate(leaf).publicKey) : ANY_RSA;
}

/** Keeps those of a key's algorithms that suit one use, which may depend on its certificate. */
export type Narrowing = (offered: SigningAlgorithm[], leaf: Buffer) => SigningAlgorithm[];
