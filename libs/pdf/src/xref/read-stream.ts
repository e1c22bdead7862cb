import { damaged } from '../pdf-rejected.js';
import { decodeStream } from '../streams/decode-stream.js';
import { readObjectBody } from '../syntax/read-object.js';
import type { Scanner } from '../syntax/scanner.js';
import { isCount, nameOf, PdfStream, type PdfValue, type Resolve } from '../syntax/values.js';
import { XrefSection, type Subsection, type XrefEntry } from './section.js';

/** No reference can be followed before the cross-references are known. */
const direct: Resolve = (value) => value ?? null;

/** The scanner stands just past the header of the object at `offset`. */
export function readXrefStream(scanner: Scanner, offset: number): XrefSection {
  const stream = readObjectBody(scanner, direct);
  if (!(stream instanceof PdfStream) || nameOf(stream.dict.get('Type')) !== 'XRef') {
    throw damaged(`the object at byte ${offset} is not a cross-reference stream`);
  }
  const widths = stream.dict.get('W');
  const index = stream.dict.get('Index') ?? [0, stream.dict.get('Size') ?? null];
  if (!areCounts(widths) || widths.length !== 3 || widths.some((width) => width > 8)) {
    throw damaged('a cross-reference stream has a malformed /W');
  }
  if (!areCounts(index) || index.length % 2 !== 0) {
    throw damaged('a cross-reference stream has a malformed /Index or /Size');
  }

  const data = decodeStream(stream, direct, scanner.budget);
  const rowWidth = widths.reduce((sum, width) => sum + width);
  const subsections: Subsection[] = [];
  let end = 0;
  for (let at = 0; at < index.length; at += 2) {
    const [first = 0, count = 0] = index.slice(at, at + 2);
    const start = end;
    subsections.push({
      first,
      count,
      entry: (row) => readRow(data, start + row * rowWidth, widths),
    });
    end += count * rowWidth;
  }
  if (end > data.length) throw damaged('a cross-reference stream is shorter than it declares');
  return new XrefSection('stream', offset, stream.dict, subsections);
}

function readRow(data: Buffer, at: number, widths: number[]): XrefEntry {
  const [type, location = 0, generation = 0] = widths.map((width) => {
    let value = 0;
    for (const end = at + width; at < end; at++) value = value * 256 + data.readUInt8(at);
    return value;
  });
  if (type === 2) return { kind: 'compressed', container: location, index: generation };
  const inUse = (type === 1 || widths[0] === 0) && location > 0;
  return inUse ? { kind: 'plain', offset: location, generation } : { kind: 'free' };
}

function areCounts(value: PdfValue | undefined): value is number[] {
  return Array.isArray(value) && value.every(isCount);
}
