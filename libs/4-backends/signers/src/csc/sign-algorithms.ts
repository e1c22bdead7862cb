import { CredentialRejected } from '#errors';
import { describeCertificate, DIGEST_ALGORITHMS, type DigestAlgorithm, Oid } from '#pki';

/** Every key must be able to sign this digest, since it is the API's default. */
const REQUIRED = DIGEST_ALGORITHMS['SHA-256'];

/** In order of preference. */
const SIGN_ALGORITHMS = {
  rsa: [Oid.rsaEncryption, REQUIRED.withRsa],
  ec: [REQUIRED.withEcdsa, Oid.ecPublicKey],
};

/** The OID to store with a credential, out of those that the provider offers for its key. */
export function chooseSignAlgo(certificate: Buffer, offered: string[]): string {
  const usable = SIGN_ALGORITHMS[describeCertificate(certificate).keyType];
  const chosen = usable.find((oid) => offered.length === 0 || offered.includes(oid));
  if (chosen) return chosen;
  throw new CredentialRejected(
    'unsupported-key',
    'The provider offers neither RSA PKCS#1 v1.5 nor ECDSA with SHA-256 for this key.',
  );
}

/** The OID to send. A stored OID that names a hash gives way to its counterpart for this digest. */
export function signAlgoFor(stored: string, digestAlgorithm: DigestAlgorithm): string {
  const { withRsa, withEcdsa } = DIGEST_ALGORITHMS[digestAlgorithm];
  if (stored === REQUIRED.withRsa) return withRsa;
  return stored === REQUIRED.withEcdsa ? withEcdsa : stored;
}
