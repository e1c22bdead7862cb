import { InvalidField } from '#errors';
import { checkJsonStructure } from './json-structure.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function parseJson(bytes: Buffer, field: string): unknown {
  checkJsonStructure(bytes, field);
  let text: string;
  try {
    text = utf8.decode(bytes);
  } catch {
    throw new InvalidField(field, 'must be UTF-8');
  }
  try {
    return JSON.parse(text);
  } catch (error) {
    // Report only the position. The parser's own message quotes the input, which may be a secret.
    const position = / at position \d+/.exec((error as Error).message)?.[0] ?? '';
    throw new InvalidField(field, `is not valid JSON${position}`);
  }
}

/**
 * For a value in a form or a query. Text that is not JSON stays text, and the field's own check
 * says what it should have been.
 */
export function fromJsonText(value: unknown, field: string): unknown {
  if (typeof value !== 'string') return value;
  checkJsonStructure(Buffer.from(value), field);
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}
