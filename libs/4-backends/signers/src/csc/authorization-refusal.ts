import { z } from 'zod';
import { CredentialRejected } from '#errors';
import type { AuthObjectIds } from './csc-credential.js';
import type { Reply } from './exchange.js';
import { errorCode, isClientError, namesAuthData, outline } from './replies.js';

/**
 * Used only for matching and never stored, since a provider's text may echo the PIN or the code.
 */
const ERROR_TEXTS = z.object({
  error: z.string().catch(''),
  error_description: z.string().catch(''),
});
const PIN = /\bpin\b/;
const CODE = /\b(t?otp|tan|sms|one time|(or|and) (the )?code|(?<!pin )code (or|and))\b/;

/**
 * Decides whether a failed authorization means a wrong PIN or a wrong code. The caller has already
 * ruled out the access token. Providers have their own error names for a wrong PIN, and block the
 * key after a few attempts.
 */
export function refusalIn(
  reply: Reply,
  { pinId, otpId }: AuthObjectIds,
): CredentialRejected | undefined {
  if (!isRefusal(reply)) return undefined;
  const answer = outline(reply);
  if (pinId !== undefined && (otpId === undefined || namesPinAlone(reply, otpId))) {
    const message = `The provider refused to authorize with the PIN (${answer}). Renew the credential with the right one.`;
    return new CredentialRejected('wrong-pin', message);
  }
  if (otpId === undefined) return undefined;
  const orPin = pinId !== undefined && errorCode(reply) !== 'invalid_otp' ? ', or the PIN' : '';
  const message = `The provider rejected the one-time code${orPin} (${answer}).`;
  return new CredentialRejected('otp-invalid', message);
}

function isRefusal(reply: Reply): boolean {
  if (namesAuthData(reply)) return true;
  if (reply.status === 200) return Boolean(ERROR_TEXTS.safeParse(reply.body).data?.error);
  return isClientError(reply) && reply.status !== 408 && reply.status !== 429;
}

/** The error's name decides. Its description is used only if the name mentions no PIN or code. */
function namesPinAlone({ body }: Reply, otpId: string): boolean {
  const { error = '', error_description = '' } = ERROR_TEXTS.safeParse(body).data ?? {};
  for (const text of [error, error_description].map(wordsOf)) {
    if (CODE.test(text) || text.includes(wordsOf(otpId))) return false;
    if (PIN.test(text)) return true;
  }
  return false;
}

/** `wrongPin` and `WRONG_PIN` both become ` wrong pin `. */
function wordsOf(text: string): string {
  return ` ${text.replace(/([a-z])([A-Z])/g, '$1 $2')} `.toLowerCase().replace(/[^a-z\d]+/g, ' ');
}
