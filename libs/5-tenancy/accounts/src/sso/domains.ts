import { domainToASCII } from 'node:url';

const DOMAIN = /^(?=.{1,253}$)[a-z\d]([a-z\d-]*[a-z\d])?(\.[a-z\d]([a-z\d-]*[a-z\d])?)*$/;

/** In lower case and ASCII. Returns nothing for what is no domain name, such as a pattern. */
export function normalDomain(text: string): string | undefined {
  // The URL parser would drop or decode these.
  const domain = /[\s%/\\?#]/.test(text) ? '' : domainToASCII(text);
  return DOMAIN.test(domain) ? domain : undefined;
}

/** A domain does not cover its subdomains. */
export function isInDomains(email: string, domains: string[]): boolean {
  return domains.includes(normalDomain(email.slice(email.lastIndexOf('@') + 1)) ?? '');
}
