import { commonNameOf, quoted, shortFingerprint, shown } from '#data/names';
import type { AuditedRoot } from '../trusted-roots.js';

const MAX_ITEMS = 5;

/** By a thing's id, or a root's fingerprint. */
export type Names = Map<string, string>;

interface Context {
  changes: Record<string, unknown>;
  names: Names;
  /** What the target was called before. */
  before: string | undefined;
}

/** Returns nothing for a field that says nothing new. */
type Clause = (value: never, context: Context) => string | false;

const set = (what: string) => (value: unknown) => `set ${what} to ${valueText(value)}`;
const either = (yes: string, no: string) => (value: boolean) => (value ? yes : no);
const chosen =
  (what: string): Clause =>
  (id: string | null, { names }) =>
    id ? `made ${names.has(id) ? quoted(names.get(id)!) : id} the ${what}` : `unset the ${what}`;
const kept = (what: string) => (days: number | null) =>
  days === null
    ? `set ${what} to be kept until they are deleted`
    : `set ${what} to be kept for ${days} ${days === 1 ? 'day' : 'days'}`;
const roots = (verb: string) => (list: AuditedRoot[]) =>
  list.length > 0 &&
  `${verb} the ${list.length > 1 ? 'roots' : 'root'} ${listText(list.map(rootLabel))}`;

/** By the name of a field in `changes`. Any other field is shown with its name and value. */
const CLAUSES: Record<string, Clause> = {
  name: (name: string, { before }) => name !== before && `renamed it to ${quoted(name)}`,
  // Beside other fields, it only says who the member is.
  email: (email: string, { changes }) =>
    Object.keys(changes).length === 1 && `set the address to ${quoted(email)}`,
  role: (role: string) => `set the role to ${role}`,
  priority: set('the default priority'),
  asyncDefault: either('made it asynchronous by default', 'made it wait for results by default'),
  expiresSecondsDefault: set('the default expiry in seconds'),
  tier: set('the tier'),
  limits: set('the limits that differ from the tier'),
  suspended: either('suspended it', 'lifted the suspension'),
  requireSecondFactor: either('required a second factor', 'made the second factor optional'),
  defaultCredentialId: chosen('default credential'),
  defaultTemplateId: chosen('default template'),
  retentionDays: kept('documents'),
  signingRequestRetentionDays: kept('signing requests'),
  embedOrigins: set('the sites that may embed the signing page'),
  trustedLists: set('the trusted lists'),
  addedRoots: roots('trusted'),
  removedRoots: roots('stopped trusting'),
  trustedRoots: (fingerprints: string[], { changes, names }) =>
    !changes.addedRoots &&
    `set the trusted roots to ${listText(
      fingerprints.map((each) => names.get(each) ?? `a former root (${shortFingerprint(each)})`),
    )}`,
  callbackSecret: () => 'replaced the callback secret',
  branding: (parts: object) => `changed the branding (${wordsOf(Object.keys(parts))})`,
  options: (names: string[]) => names.length > 0 && `saved its options (${wordsOf(names)})`,
  origin: (origin: string) => `set its URL to one at ${quoted(origin)}`,
  events: set('its events'),
  enabled: either('enabled it', 'disabled it'),
  issuer: set('the identity provider'),
  approved: either('approved the provider', 'left the provider for an owner to approve'),
  clientSecret: () => 'replaced the client secret',
  required: either('ended sign-in with a password', 'allowed sign-in with a password'),
};

export function clausesOf(changes: Context['changes'], names: Names, before?: string): string[] {
  return Object.entries(changes)
    .map(([field, value]) => {
      const clause = CLAUSES[field] ?? set(`the ${wordsOf([field])}`);
      return clause(value as never, { changes, names, before });
    })
    .filter((clause) => clause !== false);
}

/** Two roots may have one subject, and even one expiry. */
export function rootLabel({ subject, notAfter, fingerprint }: AuditedRoot): string {
  const until = notAfter ? `, valid until ${notAfter.slice(0, 10)}` : '';
  return `${quoted(commonNameOf(subject))} (${shortFingerprint(fingerprint)}${until})`;
}

export function valueText(value: unknown): string {
  if (value === null || value === undefined) return 'none';
  if (typeof value === 'string') return quoted(value);
  if (Array.isArray(value)) return listText(value.map(valueText));
  if (typeof value !== 'object') return JSON.stringify(value);
  return listText(Object.entries(value).map(([key, each]) => `${shown(key)} ${valueText(each)}`));
}

function listText(items: string[]): string {
  const more = items.length > MAX_ITEMS ? [`${items.length - MAX_ITEMS} more`] : [];
  return new Intl.ListFormat('en-GB').format([...items.slice(0, MAX_ITEMS), ...more]) || 'none';
}

/** `replyTo` is "reply to". */
function wordsOf(fields: string[]): string {
  return fields.map((field) => field.replace(/[A-Z]/g, ' $&').toLowerCase()).join(', ');
}
