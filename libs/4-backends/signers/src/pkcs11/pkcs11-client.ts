import { CredentialRejected, InvalidField } from '#errors';
import { CredentialInvalid, type Subject } from '#pki';
import { chainFromPem, chainOf, readableCertificate } from '../certificate-chain.js';
import { AnswerLost, type SignerFailure, SignerUnreachable } from '../signer-errors.js';
import type { KeyDescription, OperatorKeySource, SignerClient } from '../signer-provider.js';
import type { SigningKey } from '../signing-key.js';
import { trialFor } from '../trial-digest.js';
import { algorithmsOf } from './mechanisms.js';
import { tokenCsr } from './token-csr.js';
import { TokenKey } from './token-key.js';
import {
  type TokenCertificate,
  type TokenContents,
  TokenFault,
  type TokenKeyName,
} from './token-messages.js';
import type { Token } from './token.js';

export class Pkcs11Client implements SignerClient<OperatorKeySource, TokenKeyName> {
  constructor(private readonly token: Token) {}

  checkSource({ keyLabel, keyId }: OperatorKeySource): void {
    if (!keyLabel && !keyId) throw new InvalidField('keyLabel', 'must be given, or else keyId');
    if (keyId && !/^([\da-f]{2})+$/i.test(keyId)) {
      throw new InvalidField('keyId', 'must be bytes in hexadecimal, such as 0a1b');
    }
  }

  /** Learns as much as this process can. It may lack the PIN, or even the module. */
  async describe(source: OperatorKeySource): Promise<KeyDescription<TokenKeyName>> {
    const secret = { keyLabel: source.keyLabel, keyId: source.keyId };
    const key = { secret, requiresOtp: false, usesPin: false };
    const given = source.certificates ? chainFromPem(source.certificates, new Date()) : undefined;
    const token = await this.read(secret);
    if (token instanceof SignerUnreachable) {
      if (given) return { ...key, certificates: given };
      const fault = `is required, as this API process cannot read the token: ${token.message}`;
      throw new InvalidField('certificates', fault.replace(/\.$/, ''));
    }
    const certificates = given ?? chainFromToken(token.certificates, new Date());
    const algorithms = algorithmsOf(certificates[0]!, token.mechanisms);
    if (await this.token.canLogIn()) {
      const sign = await this.openKey(secret, certificates[0]!).authorize(
        trialFor({ algorithms }),
        undefined,
      );
      await sign();
    }
    return { ...key, certificates, algorithms };
  }

  createCsr({ keyLabel, keyId }: OperatorKeySource, subject: Subject): Promise<string> {
    return tokenCsr(this.token, { keyLabel, keyId }, subject);
  }

  openKey(name: TokenKeyName, certificate: Buffer): SigningKey {
    return new TokenKey(this.token, name, certificate);
  }

  probe(): Promise<void> {
    return this.token.probe();
  }

  /** The PIN is the operator's, so a wrong PIN is a failure of the signer, not of a credential. */
  classify(error: unknown): SignerFailure | undefined {
    if (!(error instanceof TokenFault)) return undefined;
    const { kind, message } = error;
    if (kind === 'in-doubt') return new AnswerLost(message);
    if (kind === 'away' || kind === 'wrong-pin') return new SignerUnreachable(message);
    return new CredentialRejected(kind, `The credential's key cannot sign. ${message}`);
  }

  close(): Promise<void> {
    return this.token.close();
  }

  private async read(name: TokenKeyName): Promise<TokenContents | SignerUnreachable> {
    try {
      return await this.token.read(name);
    } catch (error) {
      const failure = this.classify(error);
      if (!(failure instanceof SignerUnreachable)) throw error;
      return failure;
    }
  }
}

/** Tenants share the token, so apart from the key's own certificates only those of CAs are used. */
function chainFromToken(certificates: TokenCertificate[], now: Date): Buffer[] {
  const named = certificates
    .filter(({ isNamed }) => isNamed)
    .flatMap(({ der }) => readableCertificate(der));
  if (named.length === 0) {
    const message = 'The token shows no certificate for that key. Give `certificates`.';
    throw new CredentialInvalid('no-certificate', message);
  }
  const authorities = certificates
    .flatMap(({ der }) => readableCertificate(der))
    .filter(({ ca }) => ca);
  return chainOf(named, authorities, now);
}
