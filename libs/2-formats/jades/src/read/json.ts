import { isUtf8 } from 'node:buffer';
import { CheckFailed } from '#pki';
import { tooComplex } from '../jades-rejected.js';

const MAX_DEPTH = 64;
const MAX_VALUES = 100_000;
const SLICE_BYTES = 3 * 2 ** 14;

export type JsonObject = Record<string, unknown>;

/** Reads the JSON texts of one file, which share a limit on their values. */
export class JsonReader {
  private values = 0;

  /** Throws `JadesRejected` past a limit, and `CheckFailed` for any other fault. */
  object(bytes: Buffer): JsonObject {
    if (!isUtf8(bytes)) throw new CheckFailed('it is not UTF-8');
    const text = bytes.toString();
    try {
      this.scan(text);
      return objectOf(JSON.parse(text));
    } catch (error) {
      throw error instanceof SyntaxError ? new CheckFailed('it is not well-formed JSON') : error;
    }
  }

  /** `JSON.parse` has no limits, and takes the last of two equal keys, where others take the first. */
  private scan(text: string): void {
    const marks = /["{}[\],:]/g;
    const open: Set<string>[] = [];
    let lastString = '';
    for (let found; (found = marks.exec(text));) {
      const [mark] = found;
      if (mark === '"') {
        marks.lastIndex = endOfString(text, found.index);
        lastString = text.slice(found.index, marks.lastIndex);
      } else if (mark === ':') {
        const key = JSON.parse(lastString) as string;
        if (open.at(-1)?.has(key)) throw new CheckFailed('it repeats a key in a JSON object');
        open.at(-1)?.add(key);
        lastString = '';
      } else if (mark === '}' || mark === ']') {
        if (!open.pop()) throw new SyntaxError();
      } else {
        if (mark !== ',' && open.push(new Set()) > MAX_DEPTH)
          throw tooComplex(`${MAX_DEPTH} levels of nested JSON`);
        if (++this.values > MAX_VALUES) throw tooComplex(`${MAX_VALUES} JSON values`);
      }
    }
  }
}

function endOfString(text: string, start: number): number {
  for (let end = start; (end = text.indexOf('"', end + 1)) !== -1;) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end + 1;
  }
  throw new SyntaxError();
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function objectOf(value: unknown): JsonObject {
  if (!isObject(value)) throw new CheckFailed('it lacks a JSON object where one belongs');
  return value;
}

/** An absent member counts as an empty list. */
export function listOf(value: unknown = []): unknown[] {
  if (!Array.isArray(value)) throw new CheckFailed('it lacks a JSON array where one belongs');
  return value;
}

export function textOf(value: unknown): string {
  if (typeof value !== 'string') throw new CheckFailed('it lacks a JSON string where one belongs');
  return value;
}

/** Node skips characters outside the alphabet, so different texts would give the same bytes. */
export function fromBase64url(text: string): Buffer {
  const end = text.search(/[^\w-]/);
  if (end !== -1 && !/^==?$/.test(text.slice(end)))
    throw new CheckFailed('it has text that should be base64url, but is not');
  return Buffer.from(text, 'base64url');
}

/** In slices, so that a large document never becomes a string. */
export function toBase64url(bytes: Buffer): Buffer {
  const encoded = Buffer.alloc(Math.ceil((bytes.length * 4) / 3));
  for (let start = 0; start < bytes.length; start += SLICE_BYTES)
    encoded.write(
      bytes.toString('base64url', start, start + SLICE_BYTES),
      (start / 3) * 4,
      'latin1',
    );
  return encoded;
}

export function encodeJson(value: unknown): string {
  return Buffer.from(JSON.stringify(value)).toString('base64url');
}

/** The canonical form of RFC 8785. */
export function canonicalJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join()}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const member = (key: string): string => `${JSON.stringify(key)}:${canonicalJson(value[key])}`;
  return `{${Object.keys(value).sort().map(member).join()}}`;
}
