import type { ToBeSigned } from '#pki';

/** The one call that makes the signature value. */
export type SigningCall = () => Promise<Buffer>;

/** A credential's private key, wherever it is kept. */
export interface SigningKey {
  /** Whether someone else may act on a signing call whose answer never comes back. */
  readonly isRemote: boolean;
  /** Everything before the signing call. It makes no signature, so it is safe to repeat. */
  authorize(toBeSigned: ToBeSigned, otp: string | undefined): Promise<SigningCall>;
}
