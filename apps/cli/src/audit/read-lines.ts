import { createReadStream } from 'node:fs';
import { CommandError } from '../command-error.js';

/** Far more than any event needs. */
const MAX_LINE_LENGTH = 8 * 2 ** 20;

/** Reads a file of any size in bounded memory. Only a line feed ends a line. */
export async function* linesOf(file: string): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let count = 0;
  let rest = '';
  try {
    for await (const chunk of createReadStream(file)) {
      const lines = decoder.decode(chunk as Buffer, { stream: true }).split('\n');
      lines[0] = rest + lines[0];
      rest = lines.pop()!;
      count += lines.length;
      yield* lines;
      if (rest.length > MAX_LINE_LENGTH) throw new Error(`line ${count + 1} is too long`);
    }
  } catch (error) {
    throw new CommandError(`Cannot read ${file}: ${(error as Error).message}`);
  }
  rest += decoder.decode();
  if (rest) yield rest;
}

/** `undefined` if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
