import { createHash } from 'node:crypto';
import type { Service } from './service.js';

/*
 * A list's services are stored and searched in one buffer, so that a process builds no objects for
 * the thousands that it never needs. It holds the number of rows, the rows sorted by key, and then
 * each service as JSON. A row is the key of one of a service's names, and where its service starts
 * and ends. All numbers have 32 bits.
 */
const WORD = 4;
const ROW = 3 * WORD;

export interface IndexedService {
  service: Service;
  /** Its certificates' subjects, as node:crypto prints them, and any `nameOfId`. */
  names: string[];
}

/** A timestamp may leave out its certificate, and then names it only by a number. */
export function nameOfId(id: Buffer): string {
  return `#${id.toString('hex')}`;
}

/** Names that differ only in case or spacing are equal. Two other names may share a key too. */
export function keyOfName(name: string | undefined): number {
  const plain = (name ?? '').toLowerCase().replace(/[\s\\]/g, '');
  return createHash('sha256').update(plain).digest().readUInt32BE();
}

export function indexServices(services: IndexedService[]): Buffer {
  const records: Buffer[] = [];
  const rows: [key: number, start: number, end: number][] = [];
  let start = 0;
  for (const { service, names } of services) {
    const record = Buffer.from(JSON.stringify(service));
    for (const key of new Set(names.map(keyOfName))) {
      rows.push([key, start, start + record.length]);
    }
    records.push(record);
    start += record.length;
  }
  const words = [rows.length, ...rows.sort(([a], [b]) => a - b).flat()];
  const table = Buffer.alloc(words.length * WORD);
  words.forEach((word, index) => table.writeUInt32BE(word, index * WORD));
  return Buffer.concat([table, ...records]);
}

export function servicesWithKey(index: Buffer, key: number): Service[] {
  const count = index.readUInt32BE();
  const records = WORD + count * ROW;
  const cell = (row: number, column: number): number =>
    index.readUInt32BE(WORD + row * ROW + column * WORD);
  let [row, end] = [0, count];
  while (row < end) {
    const middle = (row + end) >>> 1;
    if (cell(middle, 0) < key) row = middle + 1;
    else end = middle;
  }
  const found: Service[] = [];
  for (; row < count && cell(row, 0) === key; row++) {
    const json = index.toString('utf8', records + cell(row, 1), records + cell(row, 2));
    found.push(JSON.parse(json) as Service);
  }
  return found;
}
