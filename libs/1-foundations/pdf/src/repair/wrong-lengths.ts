import type { PdfDocument } from '../document.js';
import { orDamage } from '../pdf-rejected.js';
import { byteAt } from '../syntax/bytes.js';
import { endsAsStated, readObjectBody } from '../syntax/read-object.js';
import { CR, LF } from '../syntax/scanner.js';
import { nameOf, type PdfRef, PdfStream } from '../syntax/values.js';
import { startAt } from '../xref/find-start.js';
import { SEARCHED_PER_STEP } from './find-faults.js';

const MIB = 2 ** 20;
/** The search reads the whole file, so a larger one is searched only if it has other damage. */
const MAX_SOUND_BYTES = MIB;
/** Streams past these limits stay as they are. Viewers still find their ends. */
const MAX_COPIED_BYTES = 4 * MIB;
const MAX_PARSED = 5000;
/** Nearly every stream's dictionary is shorter. */
const HEAD_BYTES = 512;
const USUAL_HEAD = /\/Length (\d+)(?=\s*[/>]).*?>>\s*stream\r?\n/s;
const END = 'endstream';
const USUAL_END = /^[\r\n]{0,2}endstream/;
/** Looking where such a stream says that it ends is cheaper than searching it. */
const LARGE_OBJECT_BYTES = 4096;

export interface Remeasured {
  ref: PdfRef;
  /** As stored, so still encrypted if the document is. */
  stream: PdfStream;
}

/**
 * The streams whose /Length is wrong, with the data that viewers find. Validators such as pyHanko
 * fail on such a stream when they compare revisions, so a first signature writes it again.
 */
export function findWrongLengths(document: PdfDocument): Remeasured[] {
  const { body, budget, repair } = document;
  if (repair === 'none' && body.length > MAX_SOUND_BYTES) return [];
  budget.spend('steps', Math.ceil(body.length / SEARCHED_PER_STEP));
  const found: Remeasured[] = [];
  let [room, parsed, end] = [MAX_COPIED_BYTES, 0, -1];
  const offsets = offsetsInUse(document);
  for (const [index, offset] of offsets.entries()) {
    const next = offsets[index + 1] ?? body.length;
    if (next - offset > LARGE_OBJECT_BYTES && isPlainlyRight(document, offset, next)) continue;
    if (end < offset) end = body.indexOf(END, offset);
    if (end < 0) break;
    if (end > next || end - offset > room) continue;
    if (isPlainlyRight(document, offset, next)) continue;
    if (++parsed > MAX_PARSED) break;
    const one = orDamage(() => remeasure(document, offset, end));
    if (!one || one instanceof Error) continue;
    found.push(one);
    room -= end - offset;
  }
  return found;
}

function offsetsInUse({ sections, budget }: PdfDocument): Float64Array {
  const seen = new Uint8Array(Math.max(...sections.map(({ size }) => size)));
  const offsets: number[] = [];
  for (const section of sections) {
    budget.spend('steps', section.count);
    section.every((number, entry) => {
      if (!seen[number] && entry.kind === 'plain') offsets.push(entry.offset);
      seen[number] = 1;
      return true;
    });
  }
  return Float64Array.from(offsets).sort();
}

/** Spares most streams the parser, which takes ten times as long. */
function isPlainlyRight({ body }: PdfDocument, offset: number, next: number): boolean {
  const textAt = (at: number, most: number): string =>
    at < next ? body.toString('latin1', at, Math.min(next, at + most)) : '';
  const match = USUAL_HEAD.exec(textAt(offset, HEAD_BYTES));
  if (!match) return false;
  const end = offset + match.index + match[0].length + Number(match[1]);
  return USUAL_END.test(textAt(end, 2 + END.length));
}

function remeasure(document: PdfDocument, offset: number, end: number): Remeasured | undefined {
  const { body, budget, resolve } = document;
  const { object: ref, scanner } = startAt(body, offset, budget) ?? {};
  if (!ref || !scanner) return undefined;
  const stream = readObjectBody(scanner, resolve);
  if (!(stream instanceof PdfStream) || nameOf(stream.dict.get('Type')) === 'XRef')
    return undefined;
  if (endsAsStated(scanner, resolve(stream.dict.get('Length')))) return undefined;
  const data = stream.data();
  // The end may be that of a stream in an attached PDF, or of the next object.
  if (data.includes(' obj')) return undefined;
  // The line end before `endstream` is no part of the data. A CR is, unless the file's lines have one.
  const start = end - data.length;
  const hasCr = byteAt(body, start - 1) === CR || byteAt(body, start - 2) === CR;
  let length = data.length;
  if (data[length - 1] === LF) length--;
  if (hasCr && data[length - 1] === CR) length--;
  return { ref, stream: new PdfStream(stream.dict, () => data.subarray(0, length)) };
}
