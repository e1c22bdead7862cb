// The dashboard imports this too, so it must not import Node's modules.

const MAX_TEXT_LENGTH = 1000;
const MAX_NAME_LENGTH = 100;

/** Characters that could break a line, or reorder the words around them. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** Someone else's text, on one line of bounded length, so that it cannot pass for our own. */
export function shown(text: string, maxLength = MAX_TEXT_LENGTH): string {
  const start = text.slice(0, maxLength).replace(/[\ud800-\udbff]$/, '');
  const line = start.replace(/[\t\n\r]+/g, ' ').replace(CONTROLS, (char) => {
    return `[U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}]`;
  });
  return start.length < text.length ? `${line}…` : line;
}

/** A name for use inside a sentence. One that runs from right to left is isolated from it. */
export function quoted(name: string): string {
  const text = shown(name, MAX_NAME_LENGTH).replace(/[“”]/g, '"');
  return RIGHT_TO_LEFT.test(text) ? `“\u2068${text}\u2069”` : `“${text}”`;
}

/** The `CN` of a distinguished name, or all of it if it has none. */
export function commonNameOf(subject: string): string {
  const attributes = subject.match(/(?:\\.|[^,+\\])+/g) ?? [];
  const common = attributes.find((attribute) => attribute.trimStart().startsWith('CN='));
  return common?.trimStart().slice(3).replace(/\\(.)/g, '$1') ?? subject;
}

/** A hex fingerprint, in the form that certificate viewers show. */
export function fingerprintText(hex: string): string {
  return hex.toUpperCase().replace(/..(?!$)/g, '$&:');
}

export function shortFingerprint(hex: string): string {
  return `${fingerprintText(hex.slice(0, 12))}…`;
}
