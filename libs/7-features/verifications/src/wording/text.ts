const MAX_TEXT_LENGTH = 1000;
const MAX_NAME_LENGTH = 100;
const MAX_LINES = 30;
/** For the signed files of a container. */
export const MAX_PARTS = 200;

/** Characters that could break a line, or reorder the words around them. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

/** Text from the file, on one line of bounded length, so that it cannot pass for the report's own. */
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

/** One line for each item, up to a limit. The last line then says how many were left out. */
export function linesOf<Item>(
  items: Item[],
  line: (item: Item) => string,
  max = MAX_LINES,
): string | undefined {
  const lines = items.slice(0, max).map(line);
  if (items.length > max) lines.push(`And ${items.length - max} more.`);
  return lines.join('\n') || undefined;
}

export function timeOf(time: Date | string): string {
  return `${new Date(time).toISOString().slice(0, 19).replace('T', ' ')} UTC`;
}

export function bytesOf(count: number): string {
  return `${count.toLocaleString('en')} ${count === 1 ? 'byte' : 'bytes'}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
