import { createHash, type KeyObject, randomBytes, X509Certificate } from 'node:crypto';
import type { Element } from '../asn1/element.js';
import { validityOf } from '../certificates/describe-certificate.js';
import { checkSignatureValue } from '../keys/check-signature-value.js';
import type { KeyMaterial } from '../keys/key-material.js';
import { signWithKey } from '../keys/sign-with-key.js';
import { asRefusal, CredentialInvalid } from './credential-invalid.js';
import { Budget } from './limits.js';
import { nextTurn } from './next-turn.js';
import { readPrivateKey } from './private-key.js';
import { DAMAGED_CERTIFICATE, noCertificate, signingChain, signingFault } from './signing-chain.js';

const DAMAGED_KEY = 'The private key is damaged.';

/**
 * Collects a file's keys and certificates into one credential. Each addition first yields to the
 * event loop.
 */
export class CredentialParts {
  private key: KeyObject | undefined;
  private readonly certificates = new Map<string, X509Certificate>();
  private readonly certificateBudget = new Budget('certificates');

  async addKey(encoded: Element): Promise<void> {
    await nextTurn();
    let key: KeyObject;
    try {
      key = readPrivateKey(encoded);
    } catch (error) {
      throw asRefusal(error, DAMAGED_KEY);
    }
    if (this.key && !isSameKey(this.key, key)) {
      throw new CredentialInvalid(
        'several-keys',
        'The credential holds several private keys. Export the signing key alone, with its chain.',
      );
    }
    this.key = key;
  }

  async addCertificate(der: Buffer): Promise<void> {
    this.certificateBudget.spend();
    await nextTurn();
    try {
      const certificate = new X509Certificate(der);
      this.certificates.set(certificate.fingerprint256, certificate);
    } catch (error) {
      throw asRefusal(error, DAMAGED_CERTIFICATE);
    }
  }

  async assemble(now: Date): Promise<KeyMaterial> {
    const privateKey = this.key;
    if (!privateKey) {
      throw new CredentialInvalid('no-private-key', 'The credential holds no private key.');
    }
    const pool = [...this.certificates.values()];
    if (pool.length === 0) throw noCertificate();

    // A renewed certificate may share its key with the ones before it.
    const matches = pool
      .filter((certificate) => certificate.checkPrivateKey(privateKey))
      .sort((a, b) => validityOf(b).notAfter.getTime() - validityOf(a).notAfter.getTime());
    const leaf = matches.find((certificate) => !signingFault(certificate, now)) ?? matches[0];
    if (!leaf) {
      throw new CredentialInvalid(
        'key-mismatch',
        'The private key matches none of the certificates.',
      );
    }
    const chain = signingChain(leaf, pool, now);
    await checkKeySigns(privateKey, leaf);
    return { privateKey, chain };
  }
}

/** Comparing keys of two types leaves an error in OpenSSL's queue, which fails the next call. */
function isSameKey(a: KeyObject, b: KeyObject): boolean {
  return a.asymmetricKeyType === b.asymmetricKeyType && a.equals(b);
}

/**
 * A key file carries its own public key, so a match with the certificate does not prove that the
 * private key fits.
 */
async function checkKeySigns(key: KeyObject, leaf: X509Certificate): Promise<void> {
  const message = randomBytes(32);
  const digest = createHash('sha256').update(message).digest();
  const toBeSigned = { digestAlgorithm: 'SHA-256', digest, message } as const;
  if (!checkSignatureValue(leaf.raw, toBeSigned, await signWithKey(key)(toBeSigned))) {
    throw new CredentialInvalid(
      'key-mismatch',
      "The private key's signatures do not verify against its certificate. The key is damaged.",
    );
  }
}
