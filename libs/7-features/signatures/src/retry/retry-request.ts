import type { ExpiredSignature } from './expired-signatures.js';

/** The fields that a retry may set. All others come from the expired signature. */
export interface RetryRequest {
  documentPassword?: string;
  certificateOtp?: string;
  expiresInSeconds?: number;
}

/**
 * The signature that an earlier retry created. If that failed because of a password or a code, and
 * this request brings one, it is ignored. Otherwise a typing mistake would force a new upload.
 */
export function earlierRetryOf(
  { retryId, retryFault, isKept }: ExpiredSignature,
  { documentPassword, certificateOtp }: RetryRequest,
): string | undefined {
  const mayMend =
    retryFault === 'password-required'
      ? documentPassword
      : (retryFault === 'otp-invalid' || retryFault === 'signer-busy') && certificateOtp;
  return isKept && mayMend ? undefined : (retryId ?? undefined);
}
