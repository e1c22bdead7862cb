import { expect, it } from 'vitest';
import { personOf } from './person.js';
import type { SsoRefused } from './refusals.js';

const ISSUER = 'https://login.example.com';
const GOOGLE = 'https://accounts.google.com';

function outcomeOf(claims: object, issuer: string): string {
  const all = { sub: '1', email: 'a@example.com', email_verified: true, ...claims };
  try {
    return personOf(all, { issuer, domains: ['example.com', 'gmail.com'] }).email;
  } catch (error) {
    return (error as SsoRefused).reason;
  }
}

it.each<[object, string, string?]>([
  [{ email: 'A@Example.com' }, 'a@example.com'],
  [{ email_verified: 'true' }, 'a@example.com'],
  [{ email_verified: 'false' }, 'sso-unverified'],
  [{ email_verified: undefined }, 'sso-unverified'],
  [{ email_verified: undefined, xms_edov: true }, 'a@example.com'],
  [{ email_verified: false, xms_edov: true }, 'sso-unverified'],
  [{ email: undefined, preferred_username: 'a@example.com' }, 'sso-no-address'],
  [{ email: 'a@example.org@example.com' }, 'sso-no-address'],
  [{ email: 'a\0@example.com' }, 'sso-no-address'],
  [{ email: 'a@notexample.com' }, 'sso-domain'],
  [{ email: 'a@sub.example.com' }, 'sso-domain'],
  [{ email: 'a@example.com.example.org' }, 'sso-domain'],
  [{ email: 'a@example.com/.example.org' }, 'sso-domain'],
  [{ sub: 'a\0' }, 'sso-provider'],
  [{}, 'sso-unverified', GOOGLE],
  [{ hd: 'example.com' }, 'a@example.com', GOOGLE],
  [{ email: 'a@gmail.com' }, 'a@gmail.com', GOOGLE],
])('judges the claims %j as %s', (claims, outcome, issuer = ISSUER) => {
  expect(outcomeOf(claims, issuer)).toBe(outcome);
});
