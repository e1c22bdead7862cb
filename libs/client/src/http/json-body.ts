import { randomUUID } from 'node:crypto';
import { type Binary, isBytes, piecesOf, sizeOf } from '../files/bytes.js';
import type { Body } from './body.js';

/** JSON with binary values as base64. They are encoded while being sent. */
export function jsonBody(value: unknown): Body {
  const mark = randomUUID();
  const files: Binary[] = [];
  // A `JSON.stringify` replacer would see a Buffer only after `toJSON` had turned it into an array
  // of numbers.
  const marked = (item: unknown): unknown => {
    if (isBytes(item)) {
      files.push(item);
      return mark;
    }
    if (Array.isArray(item)) return item.map(marked);
    if (typeof item !== 'object' || item === null || 'toJSON' in item) return item;
    return Object.fromEntries(Object.entries(item).map(([key, each]) => [key, marked(each)]));
  };
  const texts = JSON.stringify(marked(value)).split(mark);
  return {
    type: 'application/json',
    length:
      texts.reduce((sum, text) => sum + Buffer.byteLength(text), 0) +
      files.reduce((sum, file) => sum + 4 * Math.ceil(sizeOf(file) / 3), 0),
    async *chunks() {
      for (const [index, text] of texts.entries()) {
        yield text;
        const file = files[index];
        if (file) for await (const piece of piecesOf(file)) yield piece.toString('base64');
      }
    },
  };
}
