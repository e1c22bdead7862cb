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

/**
 * Refuses JSON whose shape would cost the parser more than its size suggests. A large body is a few
 * long strings, which this skips. Whether the text is valid JSON is left to the parser.
 */
export function checkJsonStructure(bytes: Buffer, field: string): void {
  const check = (limit: Limit, amount: number): void => {
    if (amount <= JSON_LIMITS[limit]) return;
    throw new InvalidField(field, FAULTS[limit](JSON_LIMITS[limit].toLocaleString('en-US')));
  };
  const open: { limit: Limit; entries: number }[] = [];
  let [marks, values, stringBytes, wordBytes] = [0, 0, 0, 0];

  const closingQuoteAfter = (start: number): number => {
    for (let at = start; (at = bytes.indexOf(QUOTE!, at + 1)) >= 0;) {
      let backslashes = 0;
      while (bytes[at - 1 - backslashes] === BACKSLASH) check('marks', marks + ++backslashes);
      check('marks', (marks += backslashes + 1));
      if (backslashes % 2 === 0) return at;
    }
    return bytes.length;
  };

  for (let at = 0; at < bytes.length; at++) {
    check('marks', ++marks);
    const byte = bytes[at]!;
    switch (byte) {
      case QUOTE: {
        const end = closingQuoteAfter(at);
        stringBytes = end - at - 1;
        at = end;
        break;
      }
      case COLON:
        check('keyBytes', stringBytes);
        break;
      case OPEN_OBJECT:
      case OPEN_LIST: {
        const limit = byte === OPEN_LIST ? 'entriesInList' : 'keysInObject';
        check('depth', open.push({ limit, entries: 1 }));
        check('values', ++values);
        break;
      }
      case COMMA: {
        const container = open.at(-1);
        if (container) check(container.limit, ++container.entries);
        check('values', ++values);
        break;
      }
      case CLOSE_OBJECT:
      case CLOSE_LIST:
        open.pop();
        break;
      default:
        if (byte <= SPACE!) break;
        check('numberCharacters', ++wordBytes);
        continue;
    }
    wordBytes = 0;
  }
}
