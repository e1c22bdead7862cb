import { CredentialRejected } from '#errors';

/** The four ways in which a call to a signer fails. `CredentialRejected` is a definite refusal. */
export type SignerFailure = SignerUnreachable | CredentialHeld | AnswerLost | CredentialRejected;

/** The signer is failing, and has certainly not acted on a signing call. */
export class SignerUnreachable extends Error {
  constructor(
    message: string,
    /** An authorization was sent and its reply was lost, so its PIN may have counted as wrong. */
    readonly mayHaveJudged = false,
  ) {
    super(message);
  }
}

/** The provider refuses this credential for now (401 or 429), and has not acted on the call. */
export class CredentialHeld extends Error {
  constructor(
    readonly reason: 'unauthorized' | 'throttled',
    readonly retryAfterSeconds?: number,
  ) {
    super(`The provider holds the credential back: ${reason}.`);
  }
}

/** A signing call may have been acted on, and no usable answer came. It must not be sent again. */
export class AnswerLost extends Error {}

export class SignerRemoved extends CredentialRejected {
  constructor(signer: string) {
    super('signer-removed', `The operator has removed the credential's signer, ${signer}.`);
  }
}
