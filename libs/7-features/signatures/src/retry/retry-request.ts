import type { ExpiredSignature } from './expired-signatures.js';

/** What a retry may bring. All else is as the expired signature had it. */
export interface RetryRequest {
  documentPassword?: string;
  certificateOtp?: string;
  expiresInSeconds?: number;
}

/**
 * The signature that an earlier retry gave. One that failed over a password or a code does not
 * count against a request that brings one, or a typing mistake would cost the upload.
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
