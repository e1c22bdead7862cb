import { AuthorizationResponseError, ClientError, ResponseBodyError } from 'openid-client';
import { OutboundFailed } from '#outbound';
import { SsoRefused } from './refusals.js';

/** Keycloak answers a wrong secret with the second. */
const CLIENT_REFUSALS = ['invalid_client', 'unauthorized_client'];

const UNREACHABLE: Record<OutboundFailed['reason'], string> = {
  'address-not-allowed': 'it is not at a public HTTPS address, and the operator has not allowed it',
  'name-not-resolved': 'its name was not found',
  'connection-failed': 'the connection failed',
  'proxy-failed': "the service's proxy failed",
  'tls-failed': 'its TLS certificate is not trusted',
  timeout: 'it did not answer in time',
  'reply-too-large': 'its answer is too large',
};

/** The library's errors hold tokens and codes, so none is kept as a cause, where a log would find it. */
export function refusalFor(error: unknown): SsoRefused {
  if (error instanceof SsoRefused) return error;
  if (error instanceof AuthorizationResponseError) {
    return error.error === 'access_denied'
      ? new SsoRefused(
          'sso-denied',
          'The sign-in was cancelled, or the provider does not let you use this application.',
        )
      : failed(`The provider refused the sign-in${codeOf(error)}.`);
  }
  if (error instanceof ResponseBodyError) {
    return CLIENT_REFUSALS.includes(error.error)
      ? new SsoRefused(
          'sso-client',
          'The provider refused the client id or secret. The secret may have expired.',
        )
      : failed(`The provider refused to complete the sign-in${codeOf(error)}. Start again.`);
  }
  const cause = error instanceof ClientError ? error.cause : undefined;
  if (cause instanceof OutboundFailed) {
    return failed(`The provider could not be reached: ${UNREACHABLE[cause.reason]}.`);
  }
  if (cause instanceof Response) {
    return failed(`The provider answered with the status ${cause.status}.`);
  }
  // These messages name the check that failed, and quote nothing of the answer.
  const check = cause instanceof Error && 'code' in cause ? `: ${cause.message}` : '';
  return failed(`The provider's answer is not valid${check}.`);
}

function failed(message: string): SsoRefused {
  return new SsoRefused('sso-provider', message);
}

/** Only the code is shown, since anyone can write a description into a link. */
function codeOf({ error }: { error: string }): string {
  return /^\w{1,40}$/.test(error) ? ` (${error})` : '';
}
