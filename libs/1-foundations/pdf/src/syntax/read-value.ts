import { checkLimit } from '../limits.js';
import { byteAt } from './bytes.js';
import { isRegular, type Scanner } from './scanner.js';
import { readHexString, readLiteralString } from './strings.js';
import { PdfDecimal, PdfName, PdfRef, type PdfDict, type PdfValue } from './values.js';

/** Dictionaries that gave a key twice. The last value is kept, but not by every reader. */
export const WITH_REPEATED_KEY = new WeakSet<PdfDict>();

export function readValue(scanner: Scanner, depth = 0): PdfValue {
  checkLimit('nesting', depth);
  scanner.budget.spend('values');
  if (scanner.accept('/')) return new PdfName(readName(scanner));
  if (scanner.accept('<<')) return readDict(scanner, depth);
  if (scanner.accept('[')) return readArray(scanner, depth);
  if (scanner.accept('(')) return readLiteralString(scanner);
  if (scanner.accept('<')) return readHexString(scanner);

  const word = scanner.word();
  checkLimit('tokenLength', word.length);
  if (/^[+-]?\d+$/.test(word) && Number.isSafeInteger(Number(word))) {
    return readReference(scanner, Number(word)) ?? Number(word);
  }
  // Wider than the standard: programs write such numbers as `--1` and `0.0-5`, and readers cope.
  if (/^[\d.+-]+$/.test(word)) return new PdfDecimal(word);
  if (word === 'true' || word === 'false') return word === 'true';
  if (word === 'null') return null;
  throw scanner.expected('a value');
}

function readName(scanner: Scanner): string {
  const word = scanner.word();
  checkLimit('tokenLength', word.length);
  if (!word.includes('#')) return word;
  scanner.budget.spend('values', word.length);
  return unescapeName(word);
}

export function unescapeName(written: string): string {
  return written.replace(/#([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
}

function readDict(scanner: Scanner, depth: number): PdfDict {
  const dict: PdfDict = new Map();
  while (!scanner.accept('>>')) {
    if (!scanner.accept('/')) throw scanner.expected('a dictionary key');
    const { size } = dict;
    dict.set(readName(scanner), readValue(scanner, depth + 1));
    if (dict.size === size) WITH_REPEATED_KEY.add(dict);
  }
  return dict;
}

function readArray(scanner: Scanner, depth: number): PdfValue[] {
  const items: PdfValue[] = [];
  while (!scanner.accept(']')) items.push(readValue(scanner, depth + 1));
  return items;
}

function readReference(scanner: Scanner, number: number): PdfRef | undefined {
  const start = scanner.position;
  const generation = scanner.count();
  if (generation !== undefined && scanner.accept('R')) {
    if (!isRegular(byteAt(scanner.bytes, scanner.position))) return new PdfRef(number, generation);
  }
  scanner.position = start;
  return undefined;
}
