import { Injectable } from '@nestjs/common';
import { CredentialRejected, Unavailable } from '#errors';
import {
  CredentialHeld,
  type CscProvider,
  CscProviders,
  SignerUnreachable,
  type Token,
  Tokens,
} from '#signers';

export class SignerRemoved extends CredentialRejected {
  constructor(signer: string) {
    super('signer-removed', `The operator has removed the credential's signer, ${signer}.`);
  }
}

/** The providers and tokens behind remote credentials. */
@Injectable()
export class RemoteProviders {
  constructor(
    private readonly providers: CscProviders,
    private readonly tokens: Tokens,
  ) {}

  has(signer: string): boolean {
    return this.providers.get(signer) !== undefined;
  }

  of(signer: string): CscProvider {
    return this.providers.get(signer) ?? removed(signer);
  }

  tokenOf(signer: string): Token {
    return this.tokens.get(signer) ?? removed(signer);
  }

  /** For a call that a client waits for: the provider's trouble becomes the client's error. */
  async ask<Result>(
    signer: string,
    call: (provider: CscProvider) => Promise<Result>,
  ): Promise<Result> {
    try {
      return await call(this.of(signer));
    } catch (error) {
      if (error instanceof CredentialHeld && error.reason === 'unauthorized') {
        throw new CredentialRejected(
          'unauthorized',
          "The provider refuses the credential's access.",
        );
      }
      if (error instanceof CredentialHeld || error instanceof SignerUnreachable) {
        throw new Unavailable(
          `The signer ${signer} is not answering.`,
          { reason: 'signer' },
          error,
        );
      }
      throw error;
    }
  }
}

function removed(signer: string): never {
  throw new SignerRemoved(signer);
}
