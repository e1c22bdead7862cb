import type { ToBeSigned } from '#pki';

/** The one call that makes the signature value. It must never be retried, not even by a library. */
export type SigningCall = () => Promise<Buffer>;

/** A credential's private key, wherever it is kept. */
export interface SigningKey {
  /** Does everything before the signing call. It makes no signature, so it is safe to repeat. */
  authorize(toBeSigned: ToBeSigned, otp: string | undefined): Promise<SigningCall>;
}
