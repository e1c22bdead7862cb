import { MAX_EMAIL_LENGTH } from '#data';
import { isInDomains } from './domains.js';
import { SsoRefused } from './refusals.js';

const GOOGLE = 'https://accounts.google.com';
const MAX_NAME_LENGTH = 200;
const MAX_SUBJECT_LENGTH = 255;
const ADDRESS = /^[^@\s\p{C}]+@[^@\s\p{C}]+$/u;
const UNSTORABLE = /[\p{Cc}\p{Surrogate}]/gu;

export type Claims = { sub: string } & Record<string, unknown>;

export interface Person {
  subject: string;
  email: string;
  name: string;
}

/**
 * Entra ID sends `xms_edov`, for "email domain owner verified", in place of `email_verified`.
 * Returns nothing if the claims do not say.
 */
export function verdictOnAddress({ email, email_verified, xms_edov }: Claims): boolean | undefined {
  const verdict = email_verified ?? xms_edov;
  if (email === undefined || verdict === undefined) return undefined;
  // Some providers send it as text.
  return verdict === true || verdict === 'true';
}

/** The person whom the claims describe, if their address is verified and in one of the domains. */
export function personOf(
  claims: Claims,
  { issuer, domains }: { issuer: string; domains: string[] },
): Person {
  const { sub: subject } = claims;
  if (!subject || subject.length > MAX_SUBJECT_LENGTH || subject.match(UNSTORABLE)) {
    throw new SsoRefused('sso-provider', 'The provider sent a subject that cannot be used.');
  }
  const email = addressOf(claims);
  if (!verdictOnAddress(claims)) {
    throw new SsoRefused(
      'sso-unverified',
      `The provider does not say that ${email} is verified. Verify it there, or ask its administrator to send the claim email_verified (in Entra ID, xms_edov).`,
    );
  }
  // Anyone can open a private Google account with their work address, and keep it after leaving.
  if (new URL(issuer).origin === GOOGLE && !claims.hd && !email.endsWith('@gmail.com')) {
    throw new SsoRefused(
      'sso-unverified',
      `${email} is a private Google account. Use one that your company manages.`,
    );
  }
  if (!isInDomains(email, domains)) {
    throw new SsoRefused(
      'sso-domain',
      `${email} is not in a domain that this organization admits. Use your work account.`,
    );
  }
  return { subject, email, name: nameOf(claims) || email };
}

function addressOf({ email }: Claims): string {
  if (typeof email === 'string' && email.length <= MAX_EMAIL_LENGTH && ADDRESS.test(email)) {
    return email.toLowerCase().normalize();
  }
  throw new SsoRefused(
    'sso-no-address',
    'The provider sent no usable email address for you. Ask its administrator to send the claim email.',
  );
}

function nameOf({ name }: Claims): string {
  if (typeof name !== 'string') return '';
  return [...name.replace(UNSTORABLE, ' ').trim()].slice(0, MAX_NAME_LENGTH).join('');
}
