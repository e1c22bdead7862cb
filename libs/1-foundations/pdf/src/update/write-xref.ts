import { PdfName, PdfStream, type PdfDict, type PdfRef } from '../syntax/values.js';
import type { Writer } from '../syntax/writer.js';
import type { XrefEntry } from '../xref/section.js';

export interface Placed {
  number: number;
  entry: Exclude<XrefEntry, { kind: 'free' }>;
}

export function placeAt({ number, generation }: PdfRef, offset: number): Placed {
  return { number, entry: { kind: 'plain', offset, generation } };
}

export function writeXrefTable(writer: Writer, objects: Placed[], trailer: PdfDict): void {
  // Some readers renumber a table that does not start at object 0.
  writer.text('xref\n0 1\n0000000000 65535 f \n');
  for (const { first, entries } of runsOf(objects)) {
    writer.text(`${first} ${entries.length}\n`);
    for (const { entry } of entries) {
      if (entry.kind !== 'plain') throw new Error('A table cannot list a compressed object.');
      writer.text(`${digits(entry.offset, 10)} ${digits(entry.generation, 5)} n \n`);
    }
  }
  writer.text('trailer\n');
  writer.value(trailer);
  writer.text('\n');
}

/** `self` is the stream's own object, at `offset`, which it lists too. */
export function writeXrefStream(
  writer: Writer,
  objects: Placed[],
  trailer: PdfDict,
  self: PdfRef,
  offset: number,
): void {
  const runs = runsOf([...objects, placeAt(self, offset)]);
  const isLong = objects.some(({ entry }) => entry.kind === 'compressed' && entry.index > 0xffff);
  const lastWidth = isLong ? 3 : 2;
  const rows = runs
    .flatMap(({ entries }) => entries)
    .map(({ entry }) => {
      const isPlain = entry.kind === 'plain';
      const row = Buffer.alloc(5 + lastWidth, isPlain ? 1 : 2);
      row.writeUInt32BE(isPlain ? entry.offset : entry.container, 1);
      row.writeUIntBE(isPlain ? entry.generation : entry.index, 5, lastWidth);
      return row;
    });
  const index = runs.flatMap(({ first, entries }) => [first, entries.length]);
  const dict = new Map(trailer).set('Type', new PdfName('XRef')).set('W', [1, 4, lastWidth]);
  writer.object(self, new PdfStream(dict.set('Index', index), () => Buffer.concat(rows)));
}

function runsOf(objects: Placed[]): { first: number; entries: Placed[] }[] {
  const runs: { first: number; entries: Placed[] }[] = [];
  for (const object of objects.toSorted((a, b) => a.number - b.number)) {
    const run = runs.at(-1);
    if (run && run.first + run.entries.length === object.number) run.entries.push(object);
    else runs.push({ first: object.number, entries: [object] });
  }
  return runs;
}

function digits(value: number, width: number): string {
  return String(value).padStart(width, '0');
}
