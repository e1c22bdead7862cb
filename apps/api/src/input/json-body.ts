import { InvalidField } from '#platform';

const MAX_DEPTH = 16;
const MAX_MARKS = 200_000;
const [QUOTE, BACKSLASH] = Buffer.from('"\\');
const OPENING = new Set(Buffer.from('[{'));
const CLOSING = new Set(Buffer.from(']}'));
const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseJson(bytes: Buffer, field: string): unknown {
  checkStructure(bytes, field);
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    throw new InvalidField(field, 'must be UTF-8');
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    // Only the position: the parser's own message quotes the input, which may be a secret.
    const position = / at position \d+/.exec((error as Error).message)?.[0] ?? '';
    throw new InvalidField(field, `is not valid JSON${position}`);
  }
}

/**
 * A large body is a few long strings. One made of millions of tiny values would take the parser
 * seconds and gigabytes, so the bytes outside strings are counted first.
 */
function checkStructure(bytes: Buffer, field: string): void {
  let depth = 0;
  let marks = 0;
  let inString = false;
  for (let at = 0; at < bytes.length; at++) {
    if (++marks > MAX_MARKS) throw new InvalidField(field, 'has too many values');
    if (inString) {
      at = bytes.indexOf(QUOTE as number, at);
      if (at < 0) return;
      let backslashes = 0;
      while (bytes[at - 1 - backslashes] === BACKSLASH && marks + backslashes <= MAX_MARKS) {
        backslashes++;
      }
      marks += backslashes;
      inString = backslashes % 2 === 1;
      continue;
    }
    const byte = bytes[at] as number;
    inString = byte === QUOTE;
    depth += Number(OPENING.has(byte)) - Number(CLOSING.has(byte));
    if (depth > MAX_DEPTH) throw new InvalidField(field, `is nested more than ${MAX_DEPTH} deep`);
  }
}
