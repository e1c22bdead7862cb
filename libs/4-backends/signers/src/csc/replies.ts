import { z } from 'zod';
import { CredentialRejected } from '#errors';
import { CredentialHeld, SignerUnreachable } from '../signer-errors.js';
import type { Reply } from './exchange.js';

const MAX_RETRY_AFTER_SECONDS = 3600;

const ACCESS_ERRORS = ['expired_token', 'invalid_token', 'invalid_client'] as const;
const AUTH_DATA_ERRORS = ['invalid_pin', 'invalid_otp', 'invalid_authentication_data'] as const;

/** Only standard CSC and OAuth error codes are read. Other text may echo a token, PIN or code. */
const ERROR_BODY = z.object({
  error: z.enum([
    ...ACCESS_ERRORS,
    ...AUTH_DATA_ERRORS,
    'access_denied',
    'authentication_error',
    'insufficient_scope',
    'invalid_grant',
    'invalid_request',
    'invalid_scope',
    'server_error',
    'temporarily_unavailable',
    'unauthorized_client',
    'unsupported_grant_type',
  ]),
});

export function errorCode(reply: Reply): z.output<typeof ERROR_BODY>['error'] | undefined {
  return ERROR_BODY.safeParse(reply.body).data?.error;
}

export function isClientError({ status }: Reply): boolean {
  return status >= 400 && status < 500;
}

/** Whether the token or the OAuth client was refused. Some providers also give a bad PIN a 401. */
export function refusesAccess(reply: Reply): boolean {
  if (reply.status === 401) return !namesAuthData(reply);
  return reply.status === 400 && namesAccess(reply);
}

export function namesAccess(reply: Reply): boolean {
  return ACCESS_ERRORS.some((code) => code === errorCode(reply));
}

export function namesAuthData(reply: Reply): boolean {
  return AUTH_DATA_ERRORS.some((code) => code === errorCode(reply));
}

/** Returns the body of a reply to a call that signs nothing, or throws the matching failure. */
export function readReply<Body>(method: string, reply: Reply, schema: z.ZodType<Body>): Body {
  if (refusesAccess(reply)) throw new CredentialHeld('unauthorized', retryAfterSeconds(reply));
  if (reply.status === 429) throw new CredentialHeld('throttled', retryAfterSeconds(reply));
  if (isClientError(reply) && reply.status !== 408) throw providerRefused(method, reply);
  const parsed = schema.safeParse(reply.body);
  if (reply.status < 300 && parsed.success) return parsed.data;
  throw unusable(method, reply);
}

export function unusable(method: string, reply: Reply): SignerUnreachable {
  return new SignerUnreachable(
    `The provider gave no usable answer to ${method} (${outline(reply)}).`,
    // A success that cannot be read, or a proxy that gave up waiting for the answer.
    method === 'credentials/authorize' && (reply.status < 300 || reply.status === 504),
  );
}

export function providerRefused(method: string, reply: Reply): CredentialRejected {
  const message = `The provider refused ${method} (${outline(reply)}).`;
  return new CredentialRejected('provider-refused', message);
}

export function outline(reply: Reply): string {
  return [`HTTP ${reply.status}`, errorCode(reply)].filter(Boolean).join(', ');
}

/** `Retry-After` holds seconds or a date. */
export function retryAfterSeconds({ retryAfter }: Reply): number | undefined {
  if (!retryAfter) return undefined;
  const asNumber = Number(retryAfter);
  const seconds = Number.isNaN(asNumber) ? (Date.parse(retryAfter) - Date.now()) / 1000 : asNumber;
  return seconds > 0 ? Math.min(Math.ceil(seconds), MAX_RETRY_AFTER_SECONDS) : undefined;
}
