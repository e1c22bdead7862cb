import { PdfName, PdfStream, type PdfDict, type PdfRef } from '../syntax/values.js';
import type { Writer } from '../syntax/writer.js';

export interface Placed {
  ref: PdfRef;
  offset: number;
}

export function writeXrefTable(writer: Writer, objects: Placed[], trailer: PdfDict): void {
  // Some readers renumber a table that does not start at object 0.
  writer.text('xref\n0 1\n0000000000 65535 f \n');
  for (const { first, entries } of runsOf(objects)) {
    writer.text(`${first} ${entries.length}\n`);
    for (const { ref, offset } of entries) {
      writer.text(`${digits(offset, 10)} ${digits(ref.generation, 5)} n \n`);
    }
  }
  writer.text('trailer\n');
  writer.value(trailer);
  writer.text('\n');
}

/** `self` is the stream's own object, which it lists too. */
export function writeXrefStream(
  writer: Writer,
  objects: Placed[],
  trailer: PdfDict,
  self: Placed,
): void {
  const runs = runsOf([...objects, self]);
  const rows = runs
    .flatMap(({ entries }) => entries)
    .map(({ ref, offset }) => {
      const row = Buffer.alloc(7, 1);
      row.writeUInt32BE(offset, 1);
      row.writeUInt16BE(ref.generation, 5);
      return row;
    });
  const index = runs.flatMap(({ first, entries }) => [first, entries.length]);
  const dict = new Map(trailer).set('Type', new PdfName('XRef')).set('W', [1, 4, 2]);
  writer.object(self.ref, new PdfStream(dict.set('Index', index), () => Buffer.concat(rows)));
}

function runsOf(objects: Placed[]): { first: number; entries: Placed[] }[] {
  const runs: { first: number; entries: Placed[] }[] = [];
  for (const object of objects.toSorted((a, b) => a.ref.number - b.ref.number)) {
    const run = runs.at(-1);
    if (run && run.first + run.entries.length === object.ref.number) run.entries.push(object);
    else runs.push({ first: object.ref.number, entries: [object] });
  }
  return runs;
}

function digits(value: number, width: number): string {
  return String(value).padStart(width, '0');
}
