import { z } from 'zod';
import { CredentialRejected } from '#errors';
import type { AuthObjectIds } from './csc-credential.js';
import type { Reply } from './exchange.js';
import { errorCode, isClientError, namesAuthData, outline } from './replies.js';

/** Matched against, and never kept: a provider's text may echo the PIN or the code. */
const ERROR_TEXTS = z.object({
  error: z.string().catch(''),
  error_description: z.string().catch(''),
});
const PIN = /\bpin\b/;
const CODE = /\b(t?otp|tan|sms|one time|(or|and) (the )?code|(?<!pin )code (or|and))\b/;

/**
 * What the answer to an authorization says of the PIN and the code, once the access token is ruled
 * out as its cause. Providers name a wrong PIN as they like, and block the key after a few.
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

/** The error's name decides, and its description only where the name mentions neither. */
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
