import { normalDomain, SSO_ROLES, type SsoReplacement } from '#accounts';
import { MAX_CODE_LENGTH, PASSWORD } from '../dashboard/dashboard.inputs.js';
import { Check, Field } from '../input/field.js';
import { Choice, Flag, ReadOnly, Text, textFault } from '../input/fields.js';

const MAX_DOMAINS = 100;
const MAX_DOMAIN_LENGTH = 253;
const MAX_ISSUER_LENGTH = 500;

function issuerFault(value: unknown): string | undefined {
  const fault = textFault(value, 1, MAX_ISSUER_LENGTH);
  if (fault) return fault;
  const text = value as string;
  if (!URL.canParse(text) || /[^!-~]|[?#]/.test(text)) {
    return 'must be a URL like https://login.example.com, in ASCII and without a query';
  }
  return text.includes('/.well-known/') ? 'must end before /.well-known/' : undefined;
}

function domainOf(value: unknown): string | undefined {
  return textFault(value, 1, MAX_DOMAIN_LENGTH) ? undefined : normalDomain(value as string);
}

function isShortList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.length > 0 && value.length <= MAX_DOMAINS;
}

function domainsFault(value: unknown): string | undefined {
  if (!isShortList(value)) return `must be a list of 1 to ${MAX_DOMAINS} domains`;
  return value.every(domainOf)
    ? undefined
    : 'must hold only names like example.com, without @ or *';
}

export class SsoInput implements SsoReplacement {
  @Field(
    { description: "The provider's issuer URL, exactly as the provider gives it." },
    { schema: { type: String, maxLength: MAX_ISSUER_LENGTH }, checks: [Check(issuerFault)] },
  )
  issuer!: string;

  @Text()
  clientId!: string;

  @Text({
    optional: true,
    max: 1000,
    description: 'Required at first, and with a new `issuer`. Left out, it stays as it is.',
  })
  clientSecret?: string;

  @Field(
    { description: 'Only verified addresses in these domains sign in. Subdomains do not count.' },
    {
      convert: (value) =>
        isShortList(value) ? [...new Set(value.map((each) => domainOf(each) ?? each))] : value,
      schema: { type: String, isArray: true, minItems: 1, maxItems: MAX_DOMAINS },
      checks: [Check(domainsFault)],
    },
  )
  domains!: string[];

  @Choice(SSO_ROLES, {
    optional: true,
    description: 'The role of someone who joins without an invitation. Default: `member`.',
  })
  defaultRole?: SsoReplacement['defaultRole'];

  @Flag({ optional: true, description: 'Ends password sign-in. Default: `false`.' })
  required?: boolean;

  @ReadOnly({ type: Boolean })
  approved?: boolean;

  @ReadOnly()
  redirectUri?: string;

  @ReadOnly()
  signInUrl?: string;
}

export class SsoStartInput {
  @Text()
  organizationId!: string;
}

export class SsoAnswerInput extends SsoStartInput {
  @Text({ min: 0, max: 8192 })
  query!: string;

  @Text({ optional: true, max: PASSWORD.max })
  password?: string;

  @Text({ optional: true, max: MAX_CODE_LENGTH })
  code?: string;
}
