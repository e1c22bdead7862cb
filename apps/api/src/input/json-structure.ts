import { InvalidField } from '#errors';
import { JSON_LIMITS } from './input-limits.js';

const [QUOTE, BACKSLASH, COLON, COMMA, SPACE, OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST] =
  Buffer.from('"\\:, {}[]');

type Limit = keyof typeof JSON_LIMITS;

const FAULTS: Record<Limit, (most: string) => string> = {
  depth: (most) => `is nested more than ${most} deep`,
  keyBytes: (most) => `has a key of more than ${most} bytes`,
  keysInObject: (most) => `has an object of more than ${most} keys`,
  entriesInList: (most) => `has a list of more than ${most} entries`,
  values: (most) => `has more than ${most} values`,
  numberCharacters: (most) => `has a number or word of more than ${most} characters`,
  marks: (most) => `has more than ${most} bytes of punctuation, spacing and escaped quotes`,
};

/** Keys and list indexes, from the outermost inwards. */
export type JsonPath = (string | number)[];

interface Container {
  isList: boolean;
  entries: number;
  /** Of an object's current entry, once its colon has been read. */
  key?: string;
}

/**
 * Follows JSON as it arrives, and refuses a shape that would cost the parser more than its size
 * suggests. A large body is a few long strings, which this skips. Whether the text is valid JSON is
 * left to the parser.
 */
export class JsonStructure {
  isInString = false;
  private readonly open: Container[] = [];
  private marks = 0;
  private values = 0;
  private wordLength = 0;
  private isAfterKey = false;
  /** As written, and cut off once it is too long for a key. */
  private lastString = '';

  constructor(private readonly field: string) {}

  /** Where the current string stands, if it is the value of a key. */
  get path(): JsonPath | undefined {
    if (!this.isAfterKey) return undefined;
    return this.open.map(({ isList, entries, key }) => (isList ? entries - 1 : (key ?? '')));
  }

  /**
   * Reads up to the next quote that starts or ends a string, or else to the end of the text, and
   * returns the position after that. The text must not end within an escape.
   */
  scan(text: string, from: number): number {
    return this.isInString ? this.scanString(text, from) : this.scanBetweenStrings(text, from);
  }

  private scanString(text: string, from: number): number {
    const isValue = this.isAfterKey;
    let end = text.length;
    for (let at = from - 1; this.isInString && (at = text.indexOf('"', at + 1)) >= 0;) {
      let backslashes = 0;
      while (text.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
      this.check('marks', (this.marks += backslashes + 1));
      if (backslashes % 2 === 1) continue;
      this.isInString = this.isAfterKey = false;
      end = at;
    }
    // A slice of a value would keep the whole text in memory.
    const room = isValue ? 0 : JSON_LIMITS.keyBytes + 1 - this.lastString.length;
    this.lastString += text.slice(from, Math.min(end, from + room));
    return this.isInString ? end : end + 1;
  }

  private scanBetweenStrings(text: string, from: number): number {
    for (let at = from; at < text.length; at++) {
      this.check('marks', ++this.marks);
      const code = text.charCodeAt(at);
      if (code <= SPACE!) this.wordLength = 0;
      else this.read(code);
      if (this.isInString) return at + 1;
    }
    return text.length;
  }

  private read(code: number): void {
    const container = this.open.at(-1);
    if (code !== QUOTE) this.isAfterKey = false;
    switch (code) {
      case QUOTE:
        this.isInString = true;
        this.lastString = '';
        break;
      case COLON:
        this.check('keyBytes', Buffer.byteLength(this.lastString));
        if (container?.isList === false && container.key === undefined) {
          container.key = unescapeJson(this.lastString) ?? '';
          this.isAfterKey = true;
        }
        this.lastString = '';
        break;
      case OPEN_OBJECT:
      case OPEN_LIST:
        this.check('depth', this.open.push({ isList: code === OPEN_LIST, entries: 1 }));
        this.check('values', ++this.values);
        break;
      case COMMA:
        if (container) {
          this.check(container.isList ? 'entriesInList' : 'keysInObject', ++container.entries);
          container.key = undefined;
        }
        this.check('values', ++this.values);
        break;
      case CLOSE_OBJECT:
      case CLOSE_LIST:
        this.open.pop();
        break;
      default:
        this.check('numberCharacters', ++this.wordLength);
        return;
    }
    this.wordLength = 0;
  }

  private check(limit: Limit, amount: number): void {
    if (amount <= JSON_LIMITS[limit]) return;
    throw new InvalidField(this.field, FAULTS[limit](JSON_LIMITS[limit].toLocaleString('en-US')));
  }
}

export function checkJsonStructure(text: string, field: string): void {
  const structure = new JsonStructure(field);
  for (let at = 0; at < text.length;) at = structure.scan(text, at);
}

/** The text that a part of a JSON string stands for, unless it is invalid. */
export function unescapeJson(written: string): string | undefined {
  try {
    return JSON.parse(`"${written}"`) as string;
  } catch {
    return undefined;
  }
}
