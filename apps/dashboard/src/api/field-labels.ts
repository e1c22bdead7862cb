/** Any other field is named by the words of its name. */
const LABELS: Record<string, string> = {
  asyncDefault: 'Answer at once',
  'branding.name': 'Sender name',
  'branding.color': 'Colour',
  'branding.replyTo': 'Reply address',
  'callback.url': 'Callback URL',
  callback: 'Callback URL',
  appearance: 'Stamp',
  'appearance.x': 'Stamp position across',
  'appearance.y': 'Stamp position down',
  'appearance.anchor': 'Words to find',
  'appearance.anchor.text': 'Words to find',
  addTrustedRoots: 'Certificates',
  certificateOtp: 'One-time code',
  contactInfo: 'Contact',
  digestAlgorithm: 'Digest',
  'policy.id': 'Policy OID',
  'policy.url': 'Policy address',
  signatureScheme: 'RSA scheme',
  signerRole: "Signer's role",
  embedOrigins: 'Sites that may embed the signing page',
  expiresInHours: 'Hours until it expires',
  expiresInSeconds: 'Seconds in the queue',
  expiresSecondsDefault: 'Seconds in the queue',
  notAfter: 'Valid until',
  recipients: 'People or their fields',
  remindEveryHours: 'Hours between reminders',
  requiresOtp: 'Needs a one-time code',
  retentionDays: 'Retention in days',
  secretHint: 'Secret',
  signingRequestRetentionDays: 'Days to keep ended requests',
};

/** What a person calls a field of the API. Lists count from 1. */
export function labelOf(path: string): string {
  const words = path
    .replace(/^appearance\./, 'stamp.')
    .replace(/s\.(\d+)/g, (_, index: string) => ` ${Number(index) + 1}`)
    .replace(/\.anchor(\.text)?$/, ' words to find')
    .replace(/\.fieldName$/, ' name')
    .replace(/Id$/, '')
    .replace(/\.|(?=[A-Z])/g, ' ')
    .toLowerCase()
    .replace(/\burl\b/, 'URL');
  return LABELS[path] ?? words.charAt(0).toUpperCase() + words.slice(1);
}

/** The fields that messages name. Any other word may be the user's own, as is all that is quoted. */
const MENTIONED = [
  /appearance\.(?:text|image|anchor)|emptyFields\.\d+(?:\.anchor|\.fieldName)?/,
  /policy\.(?:id|hash|url)|document\.(?:content|reference|hash)|callback\.url/,
  /appearance|emptyFields|fieldName|signerRole|digestAlgorithm|signatureScheme/,
  /credentialId|templateId|defaultCredentialId|defaultTemplateId/,
  /documentPassword|certificateOtp|accessToken|clientSecret|refreshToken|keyAlias/,
];
const MENTION = new RegExp(
  `"[^"]*"|“[^”]*”|\\b(${MENTIONED.map(({ source }) => source).join('|')})\\b`,
  'g',
);

const PHRASES: [RegExp, string][] = [
  [/has an entry, at index \d+, that/, 'has one that'],
  [/all of x, y, width and height|x, y, width and height/, 'a position, a width and a height'],
  [/a negative x or y only with an anchor/, 'a negative position only from words in the document'],
  [/The rectangle of appearance/, 'The stamp'],
  [/\ban appearance/, 'a stamp'],
  [/certify is no-changes/, 'Certify allows no changes'],
];

/** A message that was written for programs, with labels in place of the API's names. */
export function inWords(message: string): string {
  return PHRASES.reduce((text, [from, to]) => text.replace(from, to), message).replace(
    MENTION,
    (quoted, path?: string) => (path ? lowered(labelOf(path)) : quoted),
  );
}

function lowered(label: string): string {
  return label.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}

export interface FieldFault {
  field: string;
  message: string;
}

export function sentencesOf(faults: FieldFault[]): string {
  return faults.map(({ field, message }) => `${labelOf(field)} ${inWords(message)}.`).join(' ');
}
